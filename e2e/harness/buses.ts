import { cluster, needs } from './needs.js';
import type { Lack } from './needs.js';
import type { Bus } from './stores.js';

/** Runs a suite on the embedded store and table bus, then on Postgres and Kafka. */
export function onBothBuses(name: string, body: (bus: Bus) => void, ...lacks: Lack[]) {
  needs(...lacks)(`${name} [embedded]`, () => body('embedded'));
  needs(cluster(), ...lacks)(`${name} [kafka]`, () => body('kafka'));
}

/** For a scenario in which the bus plays no part of its own. Postgres alone takes half the processor time of the others. */
export const quickestBus = (): Bus => (cluster() ? 'embedded' : 'postgres');

/** Runs a suite on the quickest bus, or with `STILLSAFE_TEST_BOTH_BUSES` as `onBothBuses` does. */
export function onEitherBus(name: string, body: (bus: Bus) => void, ...lacks: Lack[]) {
  if (process.env.STILLSAFE_TEST_BOTH_BUSES) return onBothBuses(name, body, ...lacks);
  needs(...lacks)(`${name} [${quickestBus()}]`, () => body(quickestBus()));
}
