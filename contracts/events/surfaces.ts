export const surfaceEvents = {};
