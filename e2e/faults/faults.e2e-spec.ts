import { beforeAll, describe, expect, it } from '@jest/globals';
import { cluster, needs } from '../harness/index.js';
import { POISONED } from './poison.js';
import { castOf } from './story.js';
import { disturbCluster, killEmbedded, undisturbed } from './trials.js';
import type { Outcome } from './trials.js';

const LIMIT_MS = 600_000;
const cast = [POISONED, ...castOf(5)];

describe('faults', () => {
  let expected: Outcome;
  beforeAll(async () => {
    expected = await undisturbed(cast);
  }, LIMIT_MS);

  it('has a story with every kind of ending', () => {
    const endings = Object.values(expected.verdicts).map(({ decision, certified }) => [decision, certified.eligible]);
    expect(endings).toEqual([
      ['review', false],
      ['review', false],
      ['safe', true],
      ['review', false],
      ['safe', true],
      ['do_not_connect', false],
    ]);
    expect(Object.values(expected.incidents)).toEqual(Array.from({ length: cast.length + 6 }, () => 1));
  });

  it(
    'ends the same when the embedded server keeps being killed',
    async () => {
      await expect(killEmbedded(cast, expected, { kills: 3, seed: 1 })).resolves.toBeDefined();
    },
    LIMIT_MS,
  );

  needs(cluster())('on Postgres and Kafka', () => {
    it(
      'ends the same after one fault of every kind',
      async () => {
        const groups = [
          'api,registry-watcher,osv-sync',
          'ingest,static-scanner,sandbox',
          'scoring,certification,notifier',
        ];
        const { faults } = await disturbCluster(cast, expected, {
          seed: 1,
          groups,
          rounds: 1,
          brokerRestarts: 1,
          gapMs: 700,
        });
        expect(new Set(faults).size).toBe(14);
      },
      LIMIT_MS,
    );
  });
});
