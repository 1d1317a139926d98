import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { decodeJwt, decodeProtectedHeader } from 'jose';
import { STATEMENTS } from '../../contracts/http/proofs.js';
import type { Cause } from '../../contracts/events/envelope.js';
import { CURRENT_RULESET } from '../../contracts/ruleset.js';
import { verifyBundle } from '../../services/cli/proofs/verify-bundle.js';
import { aTree, COPIES_MAIL, HOOK } from '../../services/scoring/evidence.fixture.js';
import { RulesetUpgrade } from '../../services/scoring/ruleset-upgrade.js';
import { ScoringModule } from '../../services/scoring/scoring.module.js';
import { eventually, scratch } from '../harness/index.js';
import type { Stage } from './stage.js';

/** The value with each one of its parts changed, removed or added to. */
function* alterations(value: unknown): Generator {
  if (typeof value !== 'object' || value === null)
    return yield typeof value === 'string' ? `${value}x` : Number(!value);
  yield Array.isArray(value) ? [...value, null] : { ...value, unheard_of: 1 };
  for (const [key, inner] of Object.entries(value)) {
    const rest = Object.entries(value).filter(([other]) => other !== key);
    yield Array.isArray(value) ? rest.map(([, kept]) => kept) : Object.fromEntries(rest);
    for (const altered of alterations(inner)) yield Object.assign(structuredClone(value), { [key]: altered });
  }
}

export function proofScenarios(stage: Stage) {
  const keys = () => stage.get('/.well-known/jwks.json');
  const saved = (value: unknown) => {
    const path = join(scratch(), 'saved.json');
    writeFileSync(path, `\ufeff${JSON.stringify(value, null, 2).replaceAll('\n', '\r\n')}`);
    return path;
  };

  test('verifies a bundle, and rejects it once any value of its evidence is altered', async () => {
    await stage.watch('npm:proved');
    await stage.check('npm:proved', '1.0.0');
    const changed = { scan: { install_steps: [HOOK] }, run: COPIES_MAIL, release: { tree: aTree({}) } };
    await stage.check('npm:proved', '1.1.0', changed);
    const [bundle, jwks] = [await stage.tool('npm:proved', '/bundle'), await keys()];
    expect(bundle.evidence).toMatchObject({ tool: 'npm:proved', version: '1.1.0' });
    expect((await stage.run('verify', saved(bundle), '--jwks', saved(jwks))).status).toBe(0);
    const altered = [...alterations(bundle.evidence)];
    expect(altered.length).toBeGreaterThan(300);
    for (const evidence of altered) {
      await expect(verifyBundle({ ...bundle, evidence }, jwks)).rejects.toThrow('not what was signed');
    }
    const misplaced = { ...bundle, proof: { ...bundle.proof, index: bundle.proof.index - 1 } };
    expect((await stage.run('verify', saved(misplaced), '--jwks', saved(jwks))).status).toBe(1);
  });

  test('rejects a well-signed verdict that does not follow from its evidence', async () => {
    const { attestation, evidence } = await stage.tool('npm:proved', '/bundle');
    const lie = { ...decodeJwt(attestation), decision: 'safe' };
    const bundle = { evidence, attestation: await stage.runtime.platform.signer.sign(STATEMENTS.verdict, lie) };
    await expect(verifyBundle(bundle, await keys())).rejects.toThrow('see decision');
  });

  test('shows what changed between two versions', async () => {
    const { stdout } = await stage.run('diff', 'npm:proved', '1.0.0', '1.1.0');
    expect(stdout).toContain('+ at install: postinstall: node setup.js');
    expect(stdout).toContain('+ dep: 1.0.0');
    expect(stdout).toContain('+ send sends address: copy@stranger.test');
  });

  test('signs with a rotated key, and old verdicts still verify', async () => {
    const old = await stage.tool('npm:proved', '/bundle');
    const { kid } = (await stage.run('keys', 'rotate', '--json')).json();
    await stage.check('npm:rotated', '1.0.0');
    expect(decodeProtectedHeader((await stage.tool('npm:rotated')).attestation).kid).toBe(kid);
    expect(decodeProtectedHeader(old.attestation).kid).not.toBe(kid);
    expect((await verifyBundle(old, await keys())).version).toBe('1.1.0');
  });

  test('signs again each verdict that an older ruleset made', async () => {
    const upgrade = await stage.timedWork('scoring', ScoringModule, RulesetUpgrade);
    await stage.db.run(`update scoring.tools set oldest_ruleset = 0,
      history = replace(history::text, '"ruleset":${CURRENT_RULESET.ruleset}', '"ruleset":0')::json where tool = 'npm:rotated'`);
    for (const _time of [1, 2]) await upgrade.request(1);
    const asked = await stage.db.rows<{ cause: Cause }>(`select cause from events where type = 'rescore.requested'`);
    expect(asked).toMatchObject([{ cause: { kind: 'ruleset', size: 1 } }]);
    expect(await stage.settled(asked[0]!.cause)).toMatchObject([{ tool: 'npm:rotated', changed: true }]);
  });

  test('rebuilds to the same state', async () => {
    const tables = [
      'scoring.tools',
      'scoring.checks',
      'scoring.trees',
      'certification.earned',
      'certification.holders',
      'api.certified',
    ];
    const dump = () => Promise.all(tables.map((table) => stage.db.rows(`select * from ${table} t order by t::text`)));
    const before = await dump();
    await stage.runtime.rebuild();
    await eventually(async () => expect(await dump()).toEqual(before));
  });

  test('audits the log, and catches an edited row and a removed one', async () => {
    const earlier = saved(await stage.get('/v1/log/checkpoint'));
    await stage.check('npm:audited', '1.0.0');
    expect((await stage.run('audit', '--checkpoint', earlier)).status).toBe(0);

    const edit = `update log_entries set digest = (select digest from log_entries where index = 0) where index = 1`;
    await expect(stage.db.run(edit)).rejects.toThrow('append-only');
    await stage.db.run('alter table log_entries disable trigger append_only');
    await stage.db.run(edit);
    expect(await stage.run('audit')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Entry 1 has been rewr'),
    });
    await stage.db.run('delete from log_entries where index >= 1');
    expect(await stage.run('audit')).toMatchObject({ status: 1, stdout: expect.stringContaining('have been removed') });
  });
}
