import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually, quickestBus, TOKEN } from '../harness/index.js';
import { advisory } from '../loopback/osv-bucket.js';
import { WatchingWorld } from '../watching-world.fixture.js';

let world: WatchingWorld;
let list: Awaited<ReturnType<WatchingWorld['watch']>>;

// The night's own test runs the same queries on the embedded store.
beforeAll(async () => {
  world = await WatchingWorld.start(quickestBus());
  for (const name of ['swapped', 'mistaken', 'leaf']) world.npm.publish({ name, version: '1.0.0' });
  world.npm.publish({ name: 'cached', version: '1.0.0', manifest: { dependencies: { leaf: '^1' } } });
  await world.osv.publish(advisory('MAL-2030-1', 'leaf', ['0.9.0'], { aliases: ['GHSA-aaaa-bbbb-cccc'] }));
  list = await world.watch('all', ['npm:swapped', 'npm:mistaken', 'npm:cached']);
});
afterAll(() => world?.stop());

const post = (path: string, body?: object, token = TOKEN) => world.stillsafe.api('POST', path, body, token);
const report = (subject: string) => world.stillsafe.get(`/v1/exposure/report?subject=${encodeURIComponent(subject)}`);
const entry = (target: string, more = {}) => ({
  client: 'Cursor',
  name: 'e',
  target,
  pinned: false,
  variables: [],
  installs: [],
  ...more,
});
const inventory = (machine: string, entries: object[], token = TOKEN) =>
  post('/v1/machines/inventories', { machine, files: [{ path: '~/.cursor/mcp.json', entries }] }, token);
const listed = (id: string, expected: object) =>
  eventually(async () => {
    const { items } = await world.stillsafe.get('/v1/incidents');
    expect(items.find((incident: { id: string }) => incident.id === id)).toMatchObject(expected);
  });

test('critical drift opens one, and a machine that ran the earlier bytes is not in it', async () => {
  const { artifact_digest } = (await world.stillsafe.tool('npm:swapped')).coverage;
  const run = { tool: 'npm:swapped', version: '1.0.0', artifact_digest, event: 'started', at: new Date() };
  await post('/v1/machines/reports', { ...run, machine: 'guarded' });
  await inventory('guarded', [entry('npm:swapped', { guarded: true })]);
  await inventory('pinned', [entry('npm:swapped@1.0.0', { pinned: true })]);
  await inventory('left-before', [entry('npm:swapped')]);
  await inventory('left-before', []);
  await inventory('left-after', [entry('npm:swapped', { variables: ['API_KEY'] })]);
  world.npm.publish({ name: 'swapped', version: '1.0.0', files: { 'index.js': 'exports.answer = 43;\n' } });
  const { points } = (await list.alert('tool.drifted')).data;
  expect(points![0]).toMatchObject({ severity: 'critical', incident: { id: 'npm:swapped@1.0.0' } });
  await inventory('left-after', []);
  await world.stillsafe.api('DELETE', '/v1/machines/left-after');
  await listed('npm:swapped@1.0.0', { kind: 'drift', state: 'open', tool_count: 1, remaining: 2 });
  expect((await report('npm:swapped@1.0.0')).machines).toMatchObject([
    { name: 'left-after', secrets: { given: ['API_KEY'] } },
    { name: 'pinned' },
  ]);
  expect((await world.stillsafe.get('/v1/machines?flag=exposed')).items).toMatchObject([{ name: 'pinned' }]);
  expect((await post('/v1/incidents/npm:swapped@1.0.0/clean', { machines: ['guarded'] })).status).toBe(422);
});

test('a withdrawn record ends its incident, and its retraction is low', async () => {
  await world.osv.publish(advisory('MAL-2030-2', 'mistaken', 'all'));
  await listed('MAL-2030-2', { state: 'open', machine_count: 0 });
  await world.osv.withdraw('MAL-2030-2');
  expect((await list.alert('advisory.withdrawn')).data.severity).toBe('low');
  await listed('MAL-2030-2', { state: 'withdrawn' });
  expect((await report('MAL-2030-2')).notice).toBeNull();
});

test('a cache that holds what no check has met opens one, for its own team alone', async () => {
  const install = { version: '0.1.0', folder: '~/.npm/_npx/1', installed_at: '2020-01-01T00:00:00Z' };
  await inventory('old', [
    entry('npm:cached', { installs: [{ ...install, packages: ['cached@0.1.0', 'leaf@0.9.0'] }] }),
  ]);
  await listed('MAL-2030-1', { state: 'open', remaining: 1 });
  expect((await list.alert('advisory.published', 2)).data.summary).toBe(
    'leaf@0.9.0 is listed as malicious, and old is exposed',
  );
  for (const subject of ['GHSA-aaaa-bbbb-cccc', 'npm:leaf@0.9.0'])
    expect((await report(subject)).subject).toBe('MAL-2030-1');
  expect(await report('npm:leaf@1.0.0')).toMatchObject({
    incident: null,
    tools: [{ tool: 'npm:cached', watchlists: [{ name: 'all' }] }],
    machines: [{ name: 'old', contact: 'possible' }],
  });

  const token = async (body: object) => (await post('/v1/tokens', { name: 't', ...body })).body.token;
  const [other, laptop, reader] = [
    await token({ team: 'other', scope: 'write' }),
    await token({ scope: 'check' }),
    await token({}),
  ];
  for (const path of ['/v1/incidents', '/v1/machines']) {
    expect((await world.stillsafe.api('GET', path, undefined, other)).body.items).toEqual([]);
  }
  const clean = async (by: string) => (await post('/v1/incidents/MAL-2030-1/clean', { machines: ['old'] }, by)).status;
  expect([await clean(other), await clean(laptop), (await inventory('x', [], reader)).status]).toEqual([404, 403, 403]);
  expect((await inventory('x', [entry('npm:cached', { variables: ['KEY=value'] })])).status).toBe(422);
});

test('a hostile definition that machines withheld is one alert', async () => {
  const finding = {
    rule: 'hidden_instructions',
    source: 'static',
    severity: 'critical',
    file: null,
    line: null,
    remedy: '',
  };
  const run = { tool: 'npm:cached', version: '1.0.0', artifact_digest: 'sha256:00', event: 'withheld', at: new Date() };
  for (const machine of ['one', 'two'])
    await post('/v1/machines/reports', { ...run, machine, withheld: [{ ...finding, message: machine }] });
  expect((await list.alert('tool.drifted', 2)).data.summary).toMatch(/showed one a hostile tool definition/);
  await world.drain('npm:cached');
  expect(list.alerts('tool.drifted')).toHaveLength(2);
});

test("an approval clears a machine's flag, and its lapse is an alert", async () => {
  await inventory('approved', [entry('npm:mistaken@1.0.0', { pinned: true })]);
  const flags = async () => (await world.stillsafe.get('/v1/machines/approved')).flags;
  expect(await flags()).toEqual(['unapproved']);
  const expires_at = new Date(Date.now() + 3_600_000).toISOString();
  await eventually(
    async () => (await post('/v1/approvals', { target: 'npm:mistaken', reason: 'Read', expires_at })).status === 201,
  );
  expect(await flags()).toEqual([]);
  await world.osv.publish(advisory('MAL-2030-3', 'mistaken', 'all'));
  expect((await list.alert('verdict.changed')).data).toMatchObject({
    summary: expect.stringMatching(/^The approval of npm:mistaken@1.0.0 has lapsed.*MAL-2030-3/),
    points: [{ action: expect.stringContaining('stillsafe approve npm:mistaken') }],
  });
  // The package is that of the withdrawn record, so its incident opens again.
  await listed('MAL-2030-2', { state: 'open', remaining: 1 });
  expect(await flags()).toEqual(['exposed', 'unapproved']);
});

test('a rebuild gives the same machines and incidents, and no alert', async () => {
  const { stillsafe } = world;
  expect((await post('/v1/incidents/MAL-2030-1/clean', { machines: ['old'], note: 'Wiped' })).body.state).toBe(
    'closed',
  );
  const views = () =>
    Promise.all([stillsafe.get('/v1/machines'), stillsafe.get('/v1/incidents'), report('MAL-2030-1'), list.types()]);
  const before = await views();
  await stillsafe.kill();
  expect((await stillsafe.run(['rebuild'])).status).toBe(0);
  await stillsafe.restart();
  await eventually(async () => expect(await views()).toEqual(before));
});
