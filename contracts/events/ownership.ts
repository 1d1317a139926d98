export const ownershipEvents = {};
