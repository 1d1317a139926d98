import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Approval } from '../contracts/approval.js';
import { RunStatus } from '../contracts/http/run.js';
import { digestOf, digestOfJson } from '../infra/signing/digest.js';
import { openStatement } from '../infra/signing/statement.js';
import { eventually, newStore, onEitherBus, scratch, TOKEN } from './harness/index.js';
import { McpHost } from './loopback/mcp-server.js';
import { advisory } from './loopback/osv-bucket.js';
import { HIGH, INSTALL_HOOK, WatchingWorld } from './watching-world.fixture.js';

onEitherBus('approvals', (bus) => {
  let world: WatchingWorld;
  let laptop: string;
  const api = (...args: Parameters<typeof world.stillsafe.api>) => world.stillsafe.api(...args);
  const keys = () => world.stillsafe.get('/.well-known/jwks.json');
  const approvalOf = async (tool: string) => (await world.stillsafe.get(`/v1/approvals?tool=${tool}`)).items[0];
  const approve = (target: string, more = {}, token = TOKEN) =>
    api('POST', '/v1/approvals', { target, reason: 'Reviewed', ...more }, token);
  const issue = async (scope: string, team = 'default') =>
    (await api('POST', '/v1/tokens', { name: `${team}-${scope}`, scope, team })).body.token as string;

  async function status(target: string, more = {}, token = laptop) {
    const { body } = await api('POST', '/v1/run-status', { target, ...more }, token);
    return { ...RunStatus.parse(await openStatement('status', body.status, await keys())), plan: body.plan };
  }

  /** A tool with one floating dependency, `NAME-dep`. */
  function publish(name: string, version = '1.0.0') {
    if (version === '1.0.0') world.npm.publish({ name: `${name}-dep`, version });
    world.npm.publish({ name, version, manifest: { dependencies: { [`${name}-dep`]: '^1.0.0' } } });
  }

  async function listed(search: string, token = TOKEN) {
    const { body } = await api('GET', `/v0.1/servers?include_deleted=true&search=${search}`, undefined, token);
    return body.servers.map(
      ({ server, _meta }) => `${server.version} ${Object.values<{ status: string }>(_meta)[0]!.status}`,
    );
  }

  beforeAll(async () => {
    world = await WatchingWorld.start(bus);
    await world.osv.publish(advisory('GHSA-other', 'other', ['1.0.0']));
    laptop = await issue('check');
  });
  afterAll(() => world.stop());

  test('an approved tree outlasts a payload, follows a harmless release, and is revoked by a malware record', async () => {
    const { npm, osv, stillsafe } = world;
    publish('notes');
    expect(await status('npm:notes')).toMatchObject({ allowed: false, decision: null });
    const verdict = await stillsafe.verdict('npm:notes');
    const { body: first } = await approve('npm:notes', { follow: true, cooling_off_seconds: 3 });
    expect(Approval.parse(await openStatement('approval', first.statement, await keys()))).toEqual(
      Approval.parse(first),
    );
    await eventually(() => stillsafe.get(`/v1/log/inclusion?digest=${digestOf(first.statement)}`));
    expect((await stillsafe.tool('npm:notes')).attestation).toBe(verdict.attestation);

    npm.publish({ name: 'notes-dep', version: '1.0.1', manifest: INSTALL_HOOK });
    await eventually(async () => expect((await stillsafe.tool('npm:notes')).decision).toBe('review'));
    const kept = await status('npm:notes', { with_plan: true });
    expect(kept.state).toMatchObject({
      basis: 'approved',
      tree_digest: first.state.tree_digest,
      plan_digest: digestOfJson(kept.plan),
    });
    expect(JSON.parse(kept.plan.lock).packages['node_modules/notes-dep'].version).toBe('1.0.0');
    expect(await listed('notes')).toEqual(['1.0.0 deleted']);

    npm.publish({ name: 'notes', version: '1.0.1', manifest: { dependencies: { 'notes-dep': '1.0.0' } } });
    await eventually(async () => expect((await status('npm:notes')).state?.version).toBe('1.0.1'));
    const moved = await approvalOf('npm:notes');
    const judged = await stillsafe.tool('npm:notes', '/history?version=1.0.1');
    expect(Date.parse(moved.changed_at) - Date.parse(judged.items.at(-1).issued_at)).toBeGreaterThanOrEqual(3000);
    expect(await listed('notes')).toEqual(['1.0.0 deleted', '1.0.1 active']);

    const waiting = [moved.state, first.state].map((state) => status('npm:notes', { state, wait: 25 }));
    await osv.publish(advisory('MAL-2030-1', 'notes-dep', ['1.0.0']));
    const revoked = { allowed: false, decision: 'do_not_connect', reason: expect.stringContaining('MAL-2030-1') };
    expect(await Promise.all(waiting)).toMatchObject([revoked, revoked]);
    expect(await status('npm:notes')).toMatchObject(revoked);
    expect(await approvalOf('npm:notes')).toMatchObject({
      status: 'lapsed',
      lapse_reason: expect.stringContaining('MAL-2030-1'),
    });
    expect((await approve('npm:notes')).status).toBe(409);
  });

  test('a check token checks and reads, and another team neither sees nor gains from an approval', async () => {
    world.npm.publish({ name: 'old', version: '1.0.0', listed: { deprecated: 'Unmaintained' } });
    expect((await api('POST', '/v1/checks', { target: 'npm:old' }, laptop)).status).toBe(202);
    for (const path of ['/v1/approvals', '/v1/refusals', '/v1/waivers', '/v1/watchlists']) {
      expect((await api('POST', path, { target: 'npm:old', reason: 'Mine' }, laptop)).status).toBe(403);
    }
    const approved = await world.stillsafe.run([
      'approve',
      'npm:old',
      '--reason',
      'Needed',
      '--expires',
      '90d',
      '--json',
    ]);
    expect(await status('npm:old')).toMatchObject({
      allowed: true,
      decision: 'review',
      allowed_until: approved.json().expires_at,
    });
    expect((await approve('npm:old', { tree_digest: 'sha256:00' })).status).toBe(409);

    const other = await issue('write', 'other');
    expect(await status('npm:old', {}, other)).toMatchObject({ allowed: false, decision: 'review' });
    expect((await api('GET', '/v1/approvals', undefined, other)).body.items).toEqual([]);
    expect((await api('DELETE', `/v1/approvals/${approved.json().id}`, undefined, other)).status).toBe(404);
    expect([await listed('old'), await listed('old', other)]).toEqual([['1.0.0 active'], []]);
  });

  test('the gate, the connector, the sub-registry and the allowlist obey', async () => {
    const { osv, stillsafe } = world;
    const host = await new McpHost().start();
    const agent = new Client({ name: 'agent', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${laptop}` } };
    await agent.connect(new StreamableHTTPClientTransport(new URL('/mcp', stillsafe.url), { requestInit }));
    const ask = async (target: string) =>
      JSON.stringify((await agent.callTool({ name: 'check_tool', arguments: { target } })).content);
    const folder = scratch('project');
    const run = (...args: string[]) =>
      stillsafe.run(args, { STILLSAFE_URL: stillsafe.url, STILLSAFE_TOKEN: laptop }, folder);
    try {
      const weather = host.serve('weather');
      await stillsafe.verdict(weather.target);
      await approve(weather.target);
      expect((await run('lock', 'npm:old', weather.target)).status).toBe(0);
      expect(await ask('npm:old')).toMatch(/Approved by your team/);
      expect((await run('allowlist', '--for', 'claude-code')).json().allowedMcpServers).toMatchObject([
        { serverUrl: weather.url },
        {},
        { serverCommand: ['stillsafe', 'run', '--server', stillsafe.url, 'npm:old'] },
      ]);
      expect(await listed('weather')).toEqual(['live active']);

      await api('POST', '/v1/refusals', { target: weather.target, reason: 'Not our vendor' });
      await osv.publish(advisory('GHSA-old', 'old', ['1.0.0'], HIGH));
      await eventually(async () => expect((await approvalOf('npm:old')).status).toBe('lapsed'));
      const gate = await run('gate', '--json');
      expect(gate.json().tools).toMatchObject([
        { failures: [{ rule: 'refused' }] },
        { failures: [{ rule: 'answer' }] },
      ]);
      expect(gate.status).toBe(2);
      expect(await ask(weather.target)).toMatch(/Do not connect\. Your team has refused/);
      expect([await listed('weather'), await listed('old')]).toEqual([['live deleted'], ['1.0.0 deleted']]);
    } finally {
      await Promise.all([agent.close(), host.close()]);
    }
  });

  test('the gate reports a moved dependency, and judges the pinned tree where run starts it', async () => {
    const { npm, stillsafe } = world;
    publish('pinned');
    const folder = scratch('project');
    const declare = (entry: object) =>
      writeFileSync(join(folder, '.mcp.json'), JSON.stringify({ mcpServers: { entry } }));
    declare({ command: 'stillsafe', args: ['run', 'npm:pinned@1.0.0'] });
    await stillsafe.run(['lock'], {}, folder);
    const { tools } = JSON.parse(readFileSync(join(folder, 'stillsafe.lock'), 'utf8'));
    expect(tools['npm:pinned@1.0.0'].dependencies).toEqual({ 'pinned-dep@1.0.0': expect.stringMatching(/^sha512-/) });

    npm.publish({ name: 'pinned-dep', version: '1.0.1', manifest: INSTALL_HOOK });
    const moved = [{ name: 'pinned-dep', pinned: '1.0.0', now: '1.0.1' }];
    const known = await stillsafe.run(['gate', '--json'], {}, folder);
    expect(known.json()).toMatchObject({ passed: true, tools: [{ moved }] });
    // As in CI, with no server and no history.
    const alone = await newStore(bus);
    expect((await stillsafe.run(['gate', '--json'], alone, folder)).json()).toMatchObject({
      passed: true,
      tools: [{ moved }],
    });

    const standing = await stillsafe.tool('npm:pinned', '?version=1.0.0');
    const again = await stillsafe.check('npm:pinned@1.0.0', { tree: ['pinned-dep@1.0.0'] } as object);
    expect([standing.decision, again.verdict.decision]).toEqual(['review', 'safe']);
    expect((await stillsafe.tool('npm:pinned', '?version=1.0.0')).attestation).toBe(standing.attestation);

    declare({ command: 'npx', args: ['pinned@1.0.0'], env: { API_URL: 'https://elsewhere.test' } });
    expect((await stillsafe.run(['gate', '--json'], {}, folder)).json().tools).toMatchObject([
      { moved, failures: [{ rule: 'answer' }] },
      { failures: [{ rule: 'entry_changed', message: expect.stringContaining('API_URL') }] },
    ]);
  });

  test('approvals survive a rebuild, and the log that holds them passes an audit', async () => {
    const views = async () => [
      (await world.stillsafe.get('/v1/approvals')).items,
      await listed(''),
      (await status('npm:pinned@1.0.0')).reason,
    ];
    const before = await views();
    expect(await world.stillsafe.run(['rebuild'])).toMatchObject({ status: 0 });
    expect(await views()).toEqual(before);
    expect(await world.stillsafe.run(['audit'])).toMatchObject({ status: 0 });
  });
});
