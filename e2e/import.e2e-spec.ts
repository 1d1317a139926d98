import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { makeHome, servers, SKILL, writeFiles } from '../services/cli/client-configs/home.fixture.js';
import { eventually, quickestBus, scratch } from './harness/index.js';
import { WatchingWorld } from './watching-world.fixture.js';

const SECRET = 'fake-secret-hunter2';
let world: WatchingWorld;

beforeAll(async () => {
  world = await WatchingWorld.start(quickestBus());
  for (const name of ['notes', 'mailer']) world.npm.publish({ name, version: '1.0.0' });
});
afterAll(() => world.stop());

test('import watches the servers in a config as an editor saves it, follows the file, and keeps no secret', async () => {
  const { stillsafe } = world;
  const file = join(scratch('import'), 'mcp.json');
  const save = (...servers: string[]) =>
    writeFileSync(file, `\ufeff{ "mcpServers": {\r\n  // mine\r\n  ${servers.join(',\r\n  ')},\r\n} }`);
  const watched = async () => (await stillsafe.get('/v1/watched')).items.map(({ tool }) => tool).sort();
  const notes = '"notes": { "command": "npx -y notes@1.0.0" }';

  save(notes, `"mail": { "command": "npx", "args": ["mailer", "--key", "${SECRET}"], "env": { "KEY": "${SECRET}" } }`);
  const { status, stdout, stderr } = await stillsafe.run(['import', file]);
  expect(status).toBe(0);
  expect(stdout.match(/Safe to connect/g)).toHaveLength(2);
  expect(await watched()).toEqual(['npm:mailer', 'npm:notes']);
  const stored = [await stillsafe.get('/v1/watchlists'), await stillsafe.tool('npm:mailer', '/bundle')];
  expect(JSON.stringify([stdout, stderr, stillsafe.output, stored])).not.toContain(SECRET);

  save(notes);
  expect((await stillsafe.run(['import', file, '--no-wait'])).status).toBe(0);
  await eventually(async () => expect(await watched()).toEqual(['npm:notes']));
});

const importing = (args: string[], env = {}, cwd?: string) =>
  world.stillsafe.run(['import', '--json', ...args], env, cwd);

test.each(['linux', 'darwin', 'win32'] as const)('a home collected from %s imports whole', async (system) => {
  const home = scratch('home');
  const targets = makeHome(home, system);
  const report = (await importing(['--dry-run', '--home', home])).json();
  expect([report.targets.sort(), report.skipped]).toEqual([targets, []]);
  const file = join(home, 'work/app/.mcp.json');
  expect(report.sources).toContainEqual({ target: 'npm:project', file, entry: 'project' });
  expect(report.looked).toContainEqual({ path: join(home, 'work/app/opencode.json'), found: false });
});

test("finds a plugin's server and opencode's unasked, and follows the plugin through an update", async () => {
  const [home, project] = [scratch('home'), scratch('project')];
  const install = (version: string, name: string) => {
    const plugin = `.claude/plugins/cache/shop/notes/${version}`;
    writeFiles(home, {
      '.claude/plugins/installed_plugins.json': { plugins: { 'notes@shop': [{ installPath: join(home, plugin) }] } },
      [`${plugin}/.mcp.json`]: servers(name),
    });
  };
  const watched = async (token?: string) => {
    const env = { HOME: home, XDG_CONFIG_HOME: join(home, '.config'), ...(token && { STILLSAFE_TOKEN: token }) };
    const { stderr } = await importing(['--list', 'laptop'], env, project);
    const { watchlists } = (await world.stillsafe.run(['watch', '--list', 'laptop', '--json'])).json();
    return { stderr, targets: watchlists[0].targets.sort() };
  };
  writeFiles(home, { '.claude/skills/greet/SKILL.md': SKILL });
  writeFiles(project, {
    '.mcp.json': servers('control'),
    'opencode.json': { mcp: { pad: { type: 'local', command: ['npx', '-y', 'pad'], enabled: true } } },
  });

  install('1.0.0', 'first');
  const { body } = await world.stillsafe.api('POST', '/v1/tokens', { name: 'laptop', scope: 'write' });
  const limited = await watched(body.token);
  expect(limited.targets).toEqual(['npm:control', 'npm:first', 'npm:pad']);
  expect(limited.stderr).toMatch(/Looked in .*\.copilot[^]*Skipped greet: Only an administrator/);

  install('2.0.0', 'second');
  const skill = `skill:${join(home, '.claude/skills/greet')}`;
  expect((await watched()).targets).toEqual(['npm:control', 'npm:pad', 'npm:second', skill]);
});

test('names a lockfile for what it is, and exits 3', async () => {
  const folder = scratch('files');
  writeFiles(folder, { 'package-lock.json': { lockfileVersion: 3 }, 'mcp.json': servers('notes') });
  const { status, stderr, json } = await importing(['--dry-run', 'package-lock.json', 'mcp.json'], {}, folder);
  expect([status, json().targets]).toEqual([3, ['npm:notes']]);
  expect(stderr).toContain('It is an npm lockfile');
});
