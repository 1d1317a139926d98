import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { SERVICES } from '../../contracts/primitives.js';
import { eventually } from '../harness/eventually.js';
import { listen } from '../harness/loopback.js';
import { scratch } from '../harness/paths.js';
import type { Env } from '../harness/stillsafe.js';
import { newDataFolder } from '../harness/stores.js';
import { Backend } from './backend.js';
import { inflictAll, restart, roundOfFaults, shuffled } from './faults.js';
import { startOutside } from './outside.js';
import type { Outside } from './outside.js';
import { cure, poison } from './poison.js';
import { Story } from './story.js';
import type { Character } from './story.js';
import { RESTART_MS, Supervised } from './supervised.js';

export type Outcome = Awaited<ReturnType<Story['outcome']>>;

interface Stage {
  readonly outside: Outside;
  readonly processes: Supervised[];
  readonly story: Story;
}

/** Runs `groups`, one process each, and begins the story. Whatever `run` does to them, the audit must then pass. */
async function onStage<T>(
  cast: Character[],
  settings: Env,
  groups: readonly string[],
  run: (stage: Stage) => Promise<T>,
) {
  const [outside, reserved] = await Promise.all([startOutside(), listen(() => {})]);
  await reserved.close();
  const env = { ...outside.settings, STILLSAFE_PORT: new URL(reserved.url).port, ...settings };
  const processes = groups.map((services) => new Supervised(services, env));
  const story = new Story(outside, reserved.url, cast);
  try {
    await Promise.all(processes.map((server) => server.ready()));
    await story.begin();
    const result = await run({ outside, processes, story });
    assert.equal((await story.command('audit')).intact, true);
    assert.deepEqual(
      processes.flatMap(({ collapses }) => collapses),
      [],
    );
    return result;
  } catch (error) {
    const file = join(tmpdir(), `stillsafe-faults-${Date.now()}.log`);
    writeFileSync(file, processes.map(({ services, output }) => `== ${services}\n${output}`).join(''));
    process.stderr.write(`What the services printed is in ${file}\n`);
    throw error;
  } finally {
    await Promise.all(processes.map((server) => server.stop()));
    await outside.close();
  }
}

function embedded<T>(cast: Character[], run: (stage: Stage) => Promise<T>) {
  return onStage(cast, { STILLSAFE_DATA_DIR: newDataFolder() }, [SERVICES.join()], run);
}

/** A verdict may still be on its way to a read model, so the two have a moment to agree. */
function matches(story: Story, expected: Outcome) {
  return eventually(async () => assert.deepEqual(await story.outcome(), expected));
}

/** How the story ends with no faults. */
export function undisturbed(cast: Character[]): Promise<Outcome> {
  return embedded(cast, async ({ story }) => {
    await story.play(() => Promise.resolve(), Promise.resolve());
    return story.outcome();
  });
}

/** Kills the embedded server over and over: most times at work, and every fifth time as it starts. */
export function killEmbedded(cast: Character[], expected: Outcome, { kills, seed }: { kills: number; seed: number }) {
  return embedded(cast, async ({ story, processes: [server] }) => {
    let done = 0;
    const killing = async () => {
      for (const wait of fc.sample(fc.noBias(fc.integer({ min: 300, max: 2500 })), { seed, numRuns: kills })) {
        if (done % 5 !== 2) await server!.ready();
        await setTimeout(wait + RESTART_MS);
        await server!.kill();
        done++;
      }
      await server!.ready();
    };
    await story.play((index) => eventually(() => done >= Math.floor((index * kills) / cast.length), 1e6), killing());
    await matches(story, expected);
    return story.deliveries();
  });
}

export interface ClusterTrial {
  readonly seed: number;
  /** Values for `--services`. One that is named twice has two replicas. */
  readonly groups: readonly string[];
  readonly rounds: number;
  readonly brokerRestarts: number;
  readonly gapMs: number;
}

/** The cast must include `POISONED`. Returns the kind of each fault, and what the receiver got. */
export async function disturbCluster(cast: Character[], expected: Outcome, trial: ClusterTrial) {
  const backend = await Backend.start();
  const settings = { ...backend.settings, STILLSAFE_DATA_DIR: scratch('data') };
  try {
    return await onStage(cast, settings, trial.groups, async ({ outside, processes, story }) => {
      const rounds = Array.from({ length: trial.rounds }, (_, round) =>
        roundOfFaults(backend, processes, outside, round),
      );
      const restarts = Array.from({ length: trial.brokerRestarts }, () => restart(backend, 'kafka'));
      const faults = shuffled([...rounds.flat(), ...restarts], trial.seed);
      const disturbing = async () => {
        await inflictAll(faults, trial.gapMs);
        await Promise.all(processes.map((server) => server.ready()));
        await cure(backend, story);
      };
      await poison(backend);
      await story.play((index) => setTimeout((index * faults.length * trial.gapMs) / cast.length), disturbing());
      await matches(story, expected);
      return { faults: [...faults.map(({ kind }) => kind), 'poison event'], ...story.deliveries() };
    });
  } finally {
    await backend.stop();
  }
}
