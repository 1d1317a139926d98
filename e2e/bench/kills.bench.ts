// The embedded server, killed 50 times under a flow of releases and advisories. SEED picks the moments.
import { castOf } from '../faults/story.js';
import { killEmbedded, undisturbed } from '../faults/trials.js';

const KILLS = 50;
const seed = Number(process.env.SEED ?? 1);
const cast = castOf(50);
const expected = await undisturbed(cast);
const { accepted, distinct } = await killEmbedded(cast, expected, { kills: KILLS, seed });
console.log(
  `seed ${seed}: after ${KILLS} kills, all ${cast.length} verdicts and ${Object.keys(expected.incidents).length} incidents ` +
    `are those of a run with no faults, and the audit passes. ` +
    `${distinct} messages were delivered, and ${accepted - distinct} repeats under the same id.`,
);
