import { cluster, needs } from './needs.js';
import type { Lack } from './needs.js';
import type { Bus } from './stores.js';

/** Runs a suite on the embedded store and table bus, then on Postgres and Kafka. */
export function onBothBuses(name: string, body: (bus: Bus) => void, ...lacks: Lack[]) {
  needs(...lacks)(`${name} [embedded]`, () => body('embedded'));
  needs(cluster(), ...lacks)(`${name} [kafka]`, () => body('kafka'));
}

/**
 * For a suite in which the bus plays no part of its own. It takes the cluster if there is one, which costs less time,
 * and with `STILLSAFE_TEST_BOTH_BUSES` it takes both.
 */
export function onEitherBus(name: string, body: (bus: Bus) => void, ...lacks: Lack[]) {
  if (process.env.STILLSAFE_TEST_BOTH_BUSES) return onBothBuses(name, body, ...lacks);
  const bus = cluster() ? 'embedded' : 'kafka';
  needs(...lacks)(`${name} [${bus}]`, () => body(bus));
}
