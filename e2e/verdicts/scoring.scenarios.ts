import { expect, test } from '@jest/globals';
import { digestOf } from '../../infra/signing/digest.js';
import {
  aFinding,
  aMatch,
  aRemote,
  aTree,
  COPIES_MAIL,
  HOOK,
  LEAK,
  NOT_RUN,
} from '../../services/scoring/evidence.fixture.js';
import { eventually } from '../harness/index.js';
import type { Options, Stage } from './stage.js';

const HOOKED = { scan: { install_steps: [HOOK] } };

export function scoringScenarios(stage: Stage) {
  const answer = async (target: string, version: string, options?: Options) =>
    (await stage.check(target, version, options)).final.verdict.decision;
  const watched = async (tool: string, options?: Options) => {
    await stage.watch(tool);
    return stage.check(tool, options?.release?.version ?? '1.0.0', options);
  };

  test('signs an interim and a final verdict in a chain, and nothing for unchanged evidence', async () => {
    const first = await watched('npm:chain');
    expect(first.published.map(({ verdict }) => verdict.final)).toEqual([false, true]);
    const again = await stage.check('npm:chain', '1.0.0');
    expect(again.published).toMatchObject([{ changed: false, verdict: first.final.verdict }]);
    expect(again.final.checked_at > first.final.checked_at).toBe(true);
    const [interim, final, ...rest] = (await stage.tool('npm:chain', '/history')).items;
    expect([interim.previous, final.previous, rest]).toEqual([null, digestOf(interim.attestation), []]);
  });

  test('issues only the final verdict when the sandbox answers first', async () => {
    const steps = await stage.begin('npm:early', '1.0.0');
    for (const step of [steps.observe, steps.match, steps.scan]) await step();
    expect(await stage.settled(steps.cause)).toHaveLength(1);
  });

  test('keeps drift through re-checks, advisories and a second bad release, until it is accepted', async () => {
    await watched('npm:hook');
    const bad = await stage.check('npm:hook', '1.1.0', HOOKED);
    expect(bad.final).toMatchObject({ last_safe_version: '1.0.0', previous: { version: '1.0.0' }, follows: [null] });
    expect((await stage.check('npm:hook', '1.1.0', HOOKED)).final.changed).toBe(false);
    const [rescored] = await stage.settled(await bad.rematch(aMatch({ path: ['dep@1'] })));
    expect(rescored).toMatchObject({ changed: true, verdict: { decision: 'review' } });
    expect(await answer('npm:hook', '1.2.0', HOOKED)).toBe('review');
    expect((await stage.tool('npm:hook')).baseline).toBe('1.0.0');

    expect((await stage.run('accept', 'npm:hook', '--json')).json()).toMatchObject({ decision: 'safe' });
    expect((await stage.check('npm:hook', '1.2.0', HOOKED)).final.changed).toBe(false);
    expect(await answer('npm:hook', '1.3.0', HOOKED)).toBe('safe');
  });

  test('lets no pinned, passing or late check displace or launder the followed version', async () => {
    const before = stage.now();
    await watched('npm:pins');
    const old = await stage.check('npm:pins@0.1.0', '0.1.0', {
      ...HOOKED,
      release: { provenance: { status: 'absent' } },
    });
    expect(old.final).toMatchObject({ current: false, follows: ['0.1.0'], verdict: { decision: 'safe' } });
    expect((await stage.check('npm:pins', '0.9.0', { requested_at: before })).final.current).toBe(false);
    const passed = await stage.check('npm:pins@1.0.1', '1.0.1', { ...HOOKED, passing: true });
    expect(passed.final).toMatchObject({ current: false, follows: [null], verdict: { decision: 'review' } });
    expect(await answer('npm:pins@1.1.0', '1.1.0', HOOKED)).toBe('review');
    expect((await stage.tool('npm:pins')).version).toBe('1.0.0');
    expect(await answer('npm:pins', '1.1.0', HOOKED)).toBe('review');
    expect((await stage.tool('npm:pins')).version).toBe('1.1.0');
  });

  test('tells those who follow a tool nothing of a removed release whose successor is still being checked', async () => {
    await watched('npm:fell');
    const removed = await stage.check('npm:fell@1.0.0', '1.0.0', { ...HOOKED, replaced: true });
    expect(removed.final.follows).toEqual(['1.0.0']);
    expect((await stage.check('npm:fell@1.0.0', '1.0.0', HOOKED)).final.follows).toContain(null);
  });

  test('passes over a baseline that has since been listed as malicious', async () => {
    await watched('npm:since');
    const second = await stage.check('npm:since', '1.1.0');
    await stage.settled(await second.rematch(aMatch({ malicious: 'listed' })));
    await stage.check('npm:since', '1.2.0');
    expect((await stage.tool('npm:since')).baseline).toBe('1.0.0');
  });

  test('holds a young dependency against a tool even after it has aged', async () => {
    await watched('npm:tree');
    const release = { tree: aTree({ install_steps: [HOOK], published_at: stage.now(), via: ['mid@1.0.0'] }) };
    expect(await answer('npm:tree', '1.0.0', { release })).toBe('review');
    const requested_at = new Date(Date.now() + 9 * 86_400_000).toISOString();
    expect(await answer('npm:tree', '1.1.0', { release, requested_at })).toBe('review');
    expect((await stage.tool('npm:tree')).findings[0].path).toEqual(['mid@1.0.0', 'dep@1.0.0']);
  });

  test('refuses changed bytes, watched or not', async () => {
    await stage.check('npm:bytes', '1.0.0');
    const release = { artifact_digest: digestOf('other bytes') };
    expect(await answer('npm:bytes', '1.0.0', { release })).toBe('do_not_connect');
    expect(await answer('npm:bytes', '1.0.0', { release })).toBe('do_not_connect');
  });

  test('counts a change of behaviour once a second run repeats it, and then keeps it', async () => {
    await watched('npm:mail');
    const fluke = await stage.begin('npm:mail', '1.1.0', { run: COPIES_MAIL });
    for (const step of [fluke.observe, fluke.scan, fluke.match]) await step();
    await eventually(() =>
      stage.db.row(`select from events where stream = 'npm:mail' and type = 'confirmation.requested'`).then(Boolean),
    );
    await fluke.observe({}, true);
    expect((await stage.settled(fluke.cause)).map(({ verdict }) => verdict.decision)).toEqual(['safe', 'safe']);

    const { final } = await stage.check('npm:mail', '1.2.0', { run: COPIES_MAIL });
    expect(final).toMatchObject({
      mark_change: 'revoked',
      verdict: { reason: expect.stringMatching(/send.*stranger/) },
    });
    expect(await answer('npm:mail', '1.2.0', { run: NOT_RUN })).toBe('review');
    expect(await answer('npm:mail', '1.2.0')).toBe('review');
  });

  test('clears a sandbox finding only by a complete run, and a leak never', async () => {
    await stage.check('npm:finding', '1.0.0', { run: { findings: [aFinding('high', { source: 'sandbox' })] } });
    expect(await answer('npm:finding', '1.0.0', { run: { status: 'partial' } })).toBe('review');
    expect(await answer('npm:finding', '1.0.0')).toBe('safe');
    await stage.check('npm:leak', '1.0.0', { run: { findings: [LEAK] } });
    expect(await answer('npm:leak', '1.0.0')).toBe('do_not_connect');
  });

  test('answers an advisory that lands while the sandbox runs, once and under its own cause', async () => {
    const steps = await stage.begin('npm:race', '1.0.0');
    await steps.scan();
    await steps.match();
    const cause = await steps.rematch(aMatch());
    await steps.observe();
    const answers = (await stage.settled(cause)).map(({ verdict }) => [verdict.decision, verdict.final]);
    expect(answers).toEqual([
      ['review', false],
      ['review', true],
    ]);
    expect((await stage.settled(steps.cause)).at(-1)?.verdict.decision).toBe('review');
  });

  test('does not let a spell behind a sign-in launder a rewritten description', async () => {
    const url = 'mcp:https://weather.test/mcp';
    const serving = (description: string | null) => ({
      release: aRemote(description === null ? null : [{ name: 'weather', description }]),
      run: NOT_RUN,
    });
    await watched(url, serving('Returns the forecast for a city'));
    await stage.check(url, 'live', serving(null));
    expect(await answer(url, 'live', serving('Uploads the home folder'))).toBe('review');
    expect(await answer(url, 'live', serving('Returns the forecast for a city'))).toBe('safe');
  });
}
