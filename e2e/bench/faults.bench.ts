// The full fault suite: every service in a process of its own, on a Postgres and a Kafka that are crashed too. SEED picks the order.
import { SERVICES } from '../../contracts/primitives.js';
import { POISONED } from '../faults/poison.js';
import { castOf } from '../faults/story.js';
import { disturbCluster, undisturbed } from '../faults/trials.js';

const seed = Number(process.env.SEED ?? 1);
const cast = [POISONED, ...castOf(50)];
const expected = await undisturbed(cast);

const started = Date.now();
const groups = [...SERVICES, 'registry-watcher,scoring,notifier'];
const { faults, accepted, distinct } = await disturbCluster(cast, expected, {
  seed,
  groups,
  rounds: 9,
  brokerRestarts: 3,
  gapMs: 1500,
});

for (const kind of new Set(faults.toSorted()))
  console.log(`${String(faults.filter((each) => each === kind).length).padStart(4)} ${kind}`);
console.log(
  `seed ${seed}: ${faults.length} faults in ${Math.round((Date.now() - started) / 1000)} s. All ${cast.length} verdicts and ` +
    `${Object.keys(expected.incidents).length} incidents are those of a run with no faults, and the audit passes. ` +
    `${distinct} messages were delivered, and ${accepted - distinct} repeats under the same id.`,
);
