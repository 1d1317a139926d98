import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Verdict } from '../contracts/verdict.js';
import { eventually, onEitherBus } from './harness/index.js';
import { zipOf } from '../services/cli/demo/loopback/archives.js';
import { OsvApi } from './loopback/osv-api.js';
import { advisory } from './loopback/osv-bucket.js';
import { HIGH, WatchingWorld } from './watching-world.fixture.js';

const rules = ({ findings }: Verdict) => findings.map(({ rule }) => rule);
const osvSource = ({ coverage }: Verdict) => coverage.sources.find(({ source }) => source === 'osv');

onEitherBus('advisories', (bus) => {
  let world: WatchingWorld;

  beforeAll(async () => {
    world = await WatchingWorld.start(bus);
  });

  afterAll(() => world?.stop());

  const match = (...targets: string[]) => world.stillsafe.api('POST', '/v1/advisories/match', { targets });
  const matches = (target: string, ids: string[]) =>
    eventually(async () => expect((await match(target)).body.results).toEqual([{ target, ids }]));

  test('an empty export is "not checked", until it has records', async () => {
    const { npm, osv, stillsafe } = world;
    await osv.write('npm/all.zip', await zipOf({}));
    npm.publish({ name: 'early', version: '1.0.0' });
    const list = await world.watch('early', ['npm:early']);
    expect(osvSource(await stillsafe.tool('npm:early'))).toMatchObject({ status: 'not_consulted' });
    expect(await match('npm:early@1.0.0')).toMatchObject({
      status: 503,
      body: { detail: expect.stringContaining('no records') },
    });

    await osv.publish(advisory('GHSA-early', 'early', 'all', HIGH));
    expect((await list.alert('advisory.published')).data.tools).toMatchObject([{ decision: 'review' }]);
    expect(osvSource(await stillsafe.tool('npm:early'))).toMatchObject({ status: 'consulted', detail: 'mirror' });
  });

  test('a record touches only what it affects, a late alias is no news, and a withdrawal undoes it', async () => {
    const { npm, osv, stillsafe } = world;
    for (const version of ['1.0.0', '2.0.0']) npm.publish({ name: 'parser', version });
    npm.publish({ name: 'hit', version: '1.0.0', manifest: { dependencies: { renamed: 'npm:parser@1' } } });
    npm.publish({ name: 'missed', version: '1.0.0', manifest: { dependencies: { parser: '2' } } });
    const list = await world.watch('aliases', ['npm:hit', 'npm:missed']);

    await osv.publish(advisory('TEST-1', 'parser', ['1.0.0'], { aliases: ['CVE-2026-1'], ...HIGH }));
    expect((await list.alert('advisory.published')).data.tools).toMatchObject([{ tool: 'npm:hit' }]);
    await osv.publish(advisory('GHSA-late', 'parser', ['1.0.0'], { aliases: ['CVE-2026-1'], ...HIGH }));
    await eventually(async () => {
      expect((await stillsafe.tool('npm:hit')).findings).toMatchObject([
        { rule: 'TEST-1', aliases: ['CVE-2026-1', 'GHSA-late'] },
      ]);
    });

    await osv.withdraw('GHSA-late');
    // Without its packages, OSV files it under [EMPTY].
    await osv.publish({ id: 'TEST-1', withdrawn: new Date().toISOString() });
    await list.alert('advisory.withdrawn');
    expect(await list.types()).toEqual(['watch.started', 'advisory.published', 'advisory.withdrawn']);
    await eventually(async () => expect(rules(await stillsafe.tool('npm:hit'))).toEqual([]));
    expect((await stillsafe.tool('npm:hit', '/history')).items.map(rules)).toContainEqual(['TEST-1']);
    expect((await stillsafe.tool('npm:missed', '/history')).items).toHaveLength(1);
  });

  test('a mirror with only all.zip: a malformed record is skipped, and a cut-off export changes nothing', async () => {
    const { osv, stillsafe } = world;
    const record = (id: string) => JSON.stringify(advisory(id, 'Some_Crate', 'all', { ecosystem: 'crates.io' }));
    await osv.write('crates.io/all.zip', await zipOf({ 'A.json': record('A'), 'B.json': '{"id": ' }));
    await matches('crates:some_crate@1.0.0', ['A']);
    const state = async () =>
      (await stillsafe.get('/v1/advisories/ecosystems')).items.find(
        ({ ecosystem }: { ecosystem: string }) => ecosystem === 'crates.io',
      );
    expect(await state()).toMatchObject({ skipped: 1, problem: null });

    const next = await zipOf({ 'C.json': record('C') });
    await osv.write('crates.io/all.zip', next.subarray(0, next.length - 30));
    await eventually(async () => expect((await state()).problem).toContain('cut off'));
    expect((await match('crates:some_crate@1.0.0')).body.results[0].ids).toEqual(['A']);
    await osv.write('crates.io/all.zip', next);
    await matches('crates:some_crate@1.0.0', ['C']);

    // Only a withdrawal clears malware, not an export that lacks it.
    for (const id of ['MAL-1', 'D']) {
      await osv.write('crates.io/all.zip', await zipOf({ [`${id}.json`]: record(id) }));
      await matches('crates:some_crate@1.0.0', [...new Set([id, 'MAL-1'])]);
    }
  });

  test.each([[['npm:a']], [['npm:a@^1.0.0']], [['hf:org/model']], [Array(1001).fill('npm:a@1.0.0')]])(
    'matching refuses what is not up to 1,000 exact package versions (%#)',
    async (targets) => {
      expect((await match(...targets)).status).toBe(422);
    },
  );

  test("a first check asks OSV's API rather than wait for the export", async () => {
    const { npm, osv, stillsafe } = world;
    const api = await new OsvApi().start();
    api.publish(advisory('GHSA-api', 'asked', 'all'));
    api.app.get('/stalled/*path', () => undefined);
    npm.publish({ name: 'asked', version: '1.0.0' });
    try {
      await stillsafe.restart({ STILLSAFE_OSV_URL: `${api.url}/stalled`, STILLSAFE_OSV_API_URL: api.url });
      const verdict = await stillsafe.verdict('npm:asked');
      expect([verdict.decision, rules(verdict), osvSource(verdict)?.detail]).toEqual(['review', ['GHSA-api'], 'api']);
      await stillsafe.kill();
    } finally {
      await api.close();
    }

    // With no server to keep it current, a command brings the mirror up to date before it answers.
    await osv.publish(advisory('MAL-2026-2', 'asked', 'all'));
    const checked = await stillsafe.run(['check', 'npm:asked', '--json'], {
      STILLSAFE_OSV_URL: osv.url,
      STILLSAFE_OSV_API_URL: '',
    });
    expect([checked.status, rules(checked.json())]).toEqual([2, expect.arrayContaining(['MAL-2026-2'])]);
  });
});
