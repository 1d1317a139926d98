export { onBothBuses, onEitherBus, quickestBus } from './buses.js';
export { eventually } from './eventually.js';
export { listen } from './loopback.js';
export { cluster, needs, program, sharedData } from './needs.js';
export { ROOT, scratch, SHARED_DATA, sharedLines } from './paths.js';
export { runCommand, ServerProcess, Stillsafe, TOKEN } from './stillsafe.js';
export { newStore, query } from './stores.js';
export type { Bus } from './stores.js';
