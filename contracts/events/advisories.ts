export const advisoryEvents = {};
