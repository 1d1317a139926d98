export const registryEvents = {};
