import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import type { Backend } from './backend.js';
import type { Outside } from './outside.js';
import { delayEvents, duplicateEvents, produceJunk } from './redelivery.js';
import type { Supervised } from './supervised.js';

export interface Fault {
  readonly kind: string;
  /** Faults overlap, except those with the same victim. */
  readonly victim: unknown;
  /** Resolves once the fault has healed. */
  readonly inflict: () => unknown;
}

/** Longer than a Kafka session, so that the process wakes to find itself thrown out of its groups. */
const FREEZE_MS = 7000;
const OUTAGE_MS = 3000;

async function outage(set: (down: boolean) => unknown) {
  await set(true);
  await setTimeout(OUTAGE_MS);
  await set(false);
}

/** One of every fault but the broker's restart, which costs as much as all the others. */
export function roundOfFaults(
  backend: Backend,
  processes: Supervised[],
  { npm, osv, receiver }: Outside,
  round: number,
) {
  const { postgres, kafka } = backend.links;
  const frozen = processes[round % processes.length]!;
  const status = [503, 429, 500][round % 3]!;
  return [
    ...processes.map((victim) => ({ kind: 'kill -9', victim, inflict: () => victim.kill() })),
    { kind: 'frozen process', victim: frozen, inflict: () => frozen.freeze(FREEZE_MS) },
    restart(backend, 'postgres'),
    ...[1, 2].flatMap((nth) => [
      { kind: 'dropped database connections', victim: postgres, inflict: () => postgres.cut(nth) },
      { kind: 'dropped broker connections', victim: kafka, inflict: () => kafka.cut(nth) },
    ]),
    { kind: 'duplicated events', victim: backend, inflict: () => duplicateEvents(backend) },
    { kind: 'delayed events', victim: backend, inflict: () => delayEvents(backend) },
    { kind: 'unreadable messages', victim: backend, inflict: () => produceJunk(backend) },
    {
      kind: 'failing registry',
      victim: npm,
      inflict: () => outage((down) => (npm.failWith = down ? status : undefined)),
    },
    { kind: 'failing advisory source', victim: osv, inflict: () => outage((down) => (osv.down = down)) },
    {
      kind: 'receiver down',
      victim: receiver,
      inflict: () => outage((down) => (down ? receiver.down() : receiver.up())),
    },
    { kind: 'receiver errors', victim: receiver, inflict: () => receiver.script('/', { status }) },
  ] satisfies Fault[];
}

export function restart(backend: Backend, part: 'postgres' | 'kafka'): Fault {
  const inflict = () => outage((down) => (down ? backend.crash(part) : backend.bringUp(part)));
  return { kind: `${part} restart`, victim: backend.links[part], inflict };
}

export function shuffled<T>(items: T[], seed: number) {
  return fc.sample(fc.shuffledSubarray(items, { minLength: items.length }), { seed, numRuns: 1 })[0]!;
}

/** Starts one fault every `gapMs`, and resolves when all have healed. */
export async function inflictAll(faults: readonly Fault[], gapMs: number) {
  const healing = new Map<unknown, Promise<unknown>>();
  const errors: unknown[] = [];
  for (const { victim, inflict } of faults) {
    const turn = healing.get(victim) ?? Promise.resolve();
    healing.set(
      victim,
      turn.then(inflict).catch((error) => errors.push(error)),
    );
    await setTimeout(gapMs);
  }
  await Promise.all(healing.values());
  if (errors.length > 0) throw errors[0];
}
