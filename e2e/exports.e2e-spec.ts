import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse } from 'csv-parse/sync';
import { quickestBus, ROOT, scratch } from './harness/index.js';
import { advisory } from './loopback/osv-bucket.js';
import { HIGH, INSTALL_HOOK, WatchingWorld } from './watching-world.fixture.js';

const FORMULA = '=HYPERLINK("https://sheet.test")';
const sheet = (text: string) => parse(text, { bom: true, columns: true });

/** What CycloneDX's own schema finds wrong with a document. */
function cycloneDxErrors(document: unknown) {
  const schema = (name: string) =>
    JSON.parse(
      readFileSync(
        join(ROOT, `node_modules/@cyclonedx/cyclonedx-library/res/schema/${name}.SNAPSHOT.schema.json`),
        'utf8',
      ),
    );
  const ajv = new Ajv({ strict: false, validateFormats: false });
  for (const name of ['spdx', 'jsf-0.82'])
    ajv.addSchema(schema(name), `http://cyclonedx.org/schema/${name}.SNAPSHOT.schema.json`);
  ajv.validate(schema('bom-1.6'), document);
  return ajv.errors ?? [];
}

describe('exports', () => {
  const folder = scratch('exports');
  let world: WatchingWorld;
  let drifted: string;
  const run = (...args: string[]) => world.stillsafe.run(args, {}, folder);

  beforeAll(async () => {
    world = await WatchingWorld.start(quickestBus());
    const { npm, osv, stillsafe } = world;
    await osv.publish(advisory('GHSA-leaf', '@deep/leaf', 'all', { ...HIGH, aliases: ['CVE-2030-1'] }));
    npm.publish({ name: '@deep/leaf', version: '2.0.0' });
    npm.publish({ name: 'branch', version: '1.0.0', manifest: { dependencies: { '@deep/leaf': '^2' } } });
    npm.publish({ name: 'tree', version: '1.0.0', manifest: { dependencies: { branch: '^1' } } });
    npm.publish({ name: 'mover', version: '1.0.0' });
    const list = await world.watch('audited', ['npm:tree@1.0.0', 'npm:mover', 'npm:absent']);
    drifted = new Date().toISOString();
    npm.publish({ name: 'mover', version: '1.1.0', manifest: INSTALL_HOOK });
    await list.alert('tool.drifted');

    const waiver = { target: 'npm:tree', rule: 'GHSA-leaf', expires_at: '2099-01-01T00:00:00Z' };
    await stillsafe.api('POST', '/v1/waivers', { ...waiver, reason: FORMULA });
    const { token } = (await stillsafe.api('POST', '/v1/tokens', { name: 'other', scope: 'write', team: 'other' }))
      .body;
    await stillsafe.api('POST', '/v1/waivers', { ...waiver, reason: "Another team's reason" }, token);
    writeFileSync(join(folder, 'keys.json'), JSON.stringify(await stillsafe.get('/.well-known/jwks.json')));
  });
  afterAll(() => world.stop());

  test('an SBOM is valid CycloneDX, with the tree and its advisories', async () => {
    const sbom = (await run('sbom', 'npm:tree')).json();
    expect(cycloneDxErrors(sbom)).toEqual([]);
    expect(cycloneDxErrors({ ...sbom, components: [{ name: 'untyped' }] })).not.toEqual([]);
    expect(sbom).toMatchObject({
      metadata: { component: { purl: 'pkg:npm/tree@1.0.0' } },
      components: [{ purl: 'pkg:npm/%40deep/leaf@2.0.0' }, { purl: 'pkg:npm/branch@1.0.0' }],
      dependencies: [
        { ref: 'npm:branch@1.0.0', dependsOn: ['npm:@deep/leaf@2.0.0'] },
        { ref: 'tool', dependsOn: ['npm:branch@1.0.0'] },
      ],
      vulnerabilities: [
        {
          id: 'GHSA-leaf',
          references: [{ id: 'CVE-2030-1' }],
          ratings: [{ severity: 'high' }],
          affects: [{ ref: 'npm:@deep/leaf@2.0.0' }],
        },
      ],
    });
  });

  test("a watchlist's sheet has every target, and calls none safe that has no verdict", async () => {
    expect(sheet((await run('watch', '--list', 'audited', '--csv')).stdout)).toMatchObject([
      { target: 'npm:mover', version: '1.1.0', decision: 'review', pinned: 'false' },
      { target: 'npm:absent', version: '', decision: 'no_verdict' },
      { target: 'npm:tree@1.0.0', decision: 'safe', pinned: 'true' },
    ]);
  });

  test("the trail's sheet has versions and reasons as text, for a period", async () => {
    const rows = sheet((await run('trail', '--csv', '--since', drifted)).stdout);
    expect(rows.map(({ action }) => action)).toEqual(['waiver.granted', 'token.issued', 'waiver.granted']);
    expect(rows.at(-1)).toMatchObject({ subject: 'npm:tree', version: '1.0.0', reason: `'${FORMULA}` });

    const today = drifted.slice(0, 10);
    const count = async (query: string) => (await world.stillsafe.get(`/v1/audit?${query}`)).items.length;
    expect(await count(`since=${today}&until=${today}`)).toBeGreaterThan(3);
    expect(await count('until=2001-01-01')).toBe(0);
    expect((await world.stillsafe.api('GET', `/v1/audit?since=${today}&until=2001-01-01`)).body.detail).toContain(
      'ends before it begins',
    );
  });

  test('an evidence pack holds the period and verifies offline, but not once anything is changed', async () => {
    expect(await run('evidence', '--list', 'audited', '--since', drifted)).toMatchObject({ status: 0 });
    const { pack } = (await run('verify', 'evidence.jsonl.gz', '--jwks', 'keys.json', '--json')).json();
    expect(pack).toMatchObject({
      since: drifted,
      without_verdict: ['npm:absent'],
      trail: [{ action: 'waiver.granted', reason: FORMULA }],
    });
    const alerts = pack.alerts.map(({ message }) => message.type);
    expect(alerts).toContain('tool.drifted');
    expect(alerts).not.toContain('watch.started');

    const zipped = readFileSync(join(folder, 'evidence.jsonl.gz'));
    const [head = '', ...bundles] = gunzipSync(zipped).toString().trim().split('\n');
    const judged = bundles.map((line) => JSON.parse(line).evidence).map(({ tool, version }) => `${tool}@${version}`);
    expect(judged.sort()).toEqual(['npm:mover@1.0.0', 'npm:mover@1.1.0', 'npm:tree@1.0.0']);

    const outcome = async (bytes: Buffer | string) => {
      writeFileSync(join(folder, 'edited'), bytes);
      const { status, stdout } = await run('verify', 'edited', '--jwks', 'keys.json');
      return `${status} ${stdout}`;
    };
    const packed = (...lines: string[]) => gzipSync(lines.join('\n'));
    expect(await outcome(gunzipSync(zipped))).toMatch(/^0 Verified: the watchlist "audited"/);
    expect(await outcome(packed(head, ...bundles.slice(0, -1)))).toMatch(
      /^1 Rejected: The pack lists 3 verdicts and holds 2/,
    );
    expect(await outcome(packed(head, ...bundles.toReversed()))).toMatch(/^1 .*added, removed or replaced/);
    expect(
      await outcome(packed(head, ...bundles.map((line) => line.replace('"final":true', '"final":false')))),
    ).toMatch(/^1 .*not what was signed/);
    expect(await outcome(zipped.subarray(0, -20))).toMatch(/^1 .*not a whole evidence pack/);
  });
});
