export const remoteEvents = {};
