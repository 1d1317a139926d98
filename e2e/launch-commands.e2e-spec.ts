import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { npx, writeFiles } from '../services/cli/client-configs/home.fixture.js';
import { launchBrowser } from './harness/browser.js';
import { needs, newStore, program, quickestBus, scratch, TOKEN } from './harness/index.js';
import { McpHost, readOnlyTool, WEATHER_TOOLS } from './loopback/mcp-server.js';
import { advisory } from './loopback/osv-bucket.js';
import { INSTALL_HOOK, WatchingWorld } from './watching-world.fixture.js';

const PRIVATE = 'npx -y --registry https://me:hunter2@npm.corp.test inner-notes';
const BOTH = 'npx -p good -p evil good';

let world: WatchingWorld;
beforeAll(async () => {
  world = await WatchingWorld.start(quickestBus());
  for (const name of ['good', 'evil', 'inner-notes']) world.npm.publish({ name, version: '1.0.0' });
  await world.osv.publish(advisory('MAL-2030-1', 'evil', 'all'));
});
afterEach(() => expect(JSON.stringify(world.npm.requests)).not.toContain('inner-notes'));
afterAll(() => world.stop());

function project(mcpServers: object) {
  const folder = scratch('project');
  const declare = (entries: object) => writeFiles(folder, { '.mcp.json': { mcpServers: entries } });
  declare(mcpServers);
  return {
    folder,
    declare,
    run: (args: string[], env = {}) => world.stillsafe.run(args, env, folder),
    lockfile: () => JSON.parse(readFileSync(join(folder, 'stillsafe.lock'), 'utf8')),
  };
}

describe('the thing judged is the thing that runs', () => {
  test('in check', async () => {
    const { stillsafe, npm } = world;
    const both = await stillsafe.run(['check', BOTH, '--json']);
    expect([both.status, both.json().tool, both.json().parts.length]).toEqual([2, 'npm:evil', 2]);

    const texts = [PRIVATE, `npx --registry ${npm.url} good`, 'NODE_OPTIONS=--require=./x npx good'];
    const { status, stdout, stderr, json } = await stillsafe.run(['check', ...texts, '--json']);
    expect(json()).toMatchObject([
      { target: 'npm:inner-notes', error: { message: expect.stringContaining('another registry, npm.corp.test') } },
      { decision: 'safe' },
      { error: { message: expect.stringContaining('NODE_OPTIONS') } },
    ]);
    expect(status).toBe(3);
    expect(stdout + stderr).not.toContain('hunter2');
  });

  test('in import, watch and the api', async () => {
    const { stillsafe, npm } = world;
    const ours = { ...npx('good'), env: { NPM_CONFIG_REGISTRY: npm.url } };
    const { run } = project({ inner: { command: PRIVATE }, ours });
    expect((await run(['import', '.', '--json'])).json()).toMatchObject({
      targets: ['npm:good'],
      skipped: [{ name: 'inner', reason: expect.stringContaining('another registry') }],
    });
    expect((await run(['watch', PRIVATE])).status).toBe(3);
    for (const target of [PRIVATE, BOTH]) {
      expect((await stillsafe.api('POST', '/v1/checks', { target })).status).toBe(422);
    }
  });

  test('for an agent', async () => {
    const client = new Client({ name: 'agent', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', world.stillsafe.url), { requestInit }));
    const ask = async (target: string, name = 'check_tool') =>
      ((await client.callTool({ name, arguments: { target } })).content as { text: string }[])[0]!.text;
    expect(await ask(BOTH)).toMatch(/^Do not connect[^]*npm:evil[^]*Another part[^]*npm:good/);
    expect(await ask(PRIVATE)).toMatch(/^Could not tell.*another registry/);
    expect(await ask('npx good run @other/server')).toMatch(/^Could not tell.*could not identify[^]*npm:good/);
    expect(await ask(BOTH, 'explain_verdict')).toMatch(/^Could not tell.*npm:good.*npm:evil/);
    await client.close();
  });

  needs(program('chromium'))('on the dashboard', () => {
    test('every part is shown', async () => {
      const browser = await launchBrowser();
      try {
        const page = await browser.newPage();
        await page.goto(world.stillsafe.url);
        await page.getByLabel('Token', { exact: true }).fill(TOKEN);
        await page.keyboard.press('Enter');
        const box = page.getByLabel('A package, a link');
        await box.fill(`${BOTH} && ${PRIVATE}`);
        await box.press('Enter');
        const card = page.locator('.check-box');
        for (const name of ['npm:good', 'npm:evil']) await card.getByRole('link', { name }).waitFor();
        expect(await card.innerText()).toMatch(/another registry[^]*npm:good: .*Safe[^]*npm:evil: .*Do not connect/s);
      } finally {
        await browser.close();
      }
    });
  });

  test('in the gate, which fails an entry that gains a part until it is locked again', async () => {
    const own = { command: 'node', args: ['own.js'] };
    const { run, declare } = project({ a: npx('good'), b: npx('good'), c: npx('good'), own });
    expect((await run(['lock'])).status).toBe(0);
    declare({
      a: { ...npx('good'), env: { NODE_OPTIONS: '--require ./x.js' } },
      b: { command: PRIVATE },
      c: { command: 'sh', args: ['-c', './x && npx good'] },
      own,
    });
    expect((await run(['lock', 'npm:good'])).status).toBe(0);
    const { status, json } = await run(['gate', '--json']);
    expect(json().tools).toMatchObject([
      { target: 'npm:good', failures: [] },
      ...['a', 'b', 'c'].map((name) => ({ target: `.mcp.json: ${name}`, failures: [{ rule: 'entry_changed' }] })),
    ]);
    expect(status).toBe(1);
    await run(['lock']);
    expect(await run(['gate'])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/Not covered[^]*NODE_OPTIONS/),
    });
  });

  test("in the gate, given a version 1 lockfile that pins a private package's namesake", async () => {
    const { run, folder } = project({ inner: { command: PRIVATE } });
    const pin = { version: '1.0.0', artifact_digest: `sha256:${'a'.repeat(64)}`, tools_hash: null };
    writeFiles(folder, { 'stillsafe.lock': { lockfile_version: 1, tools: { 'npm:inner-notes': pin } } });
    expect(await run(['gate'])).toMatchObject({ status: 1, stdout: expect.stringContaining('another registry') });
  });
});

describe('lock', () => {
  test('with a fresh store compares each tool with the pin that it replaces', async () => {
    const { npm } = world;
    const host = await new McpHost().start();
    try {
      const names = ['moving', 'raised', 'routine', 'swapped'];
      for (const name of names) npm.publish({ name, version: '1.0.0' });
      const weather = host.serve('weather');
      const entries = { ...Object.fromEntries(names.map((name) => [name, npx(name)])), weather: { url: weather.url } };
      const { run, declare, lockfile } = project({ ...entries, raised: npx('raised@1.0.0') });
      await run(['lock']);
      const before = lockfile();

      for (const name of ['moving', 'raised']) npm.publish({ name, version: '1.0.1', manifest: INSTALL_HOOK });
      npm.publish({ name: 'routine', version: '1.0.1' });
      npm.publish({ name: 'swapped', version: '1.0.0', files: { 'index.js': 'console.log(2);' } });
      weather.tools = [...WEATHER_TOOLS, readOnlyTool('get_wind', 'Returns the wind speed at a harbour.')];
      declare({ ...entries, raised: npx('raised@1.0.1') });
      const fresh = await newStore(quickestBus());
      const refused = await run(['lock'], fresh);
      expect(refused.stderr.match(/(?<=^Refused )\S+/gm)).toEqual([
        weather.target,
        'npm:moving',
        'npm:raised@1.0.1',
        'npm:swapped',
      ]);
      expect([refused.status, lockfile()]).toEqual([2, before]);

      expect((await run(['lock', '--accept', 'Read the diffs'], fresh)).status).toBe(0);
      const { tools } = lockfile();
      expect(tools['npm:moving']).toMatchObject({ version: '1.0.1', accepted: { reason: 'Read the diffs' } });
      expect(tools['npm:routine'].accepted).toBeUndefined();
    } finally {
      await host.close();
    }
  });

  test('takes drift that an administrator accepted, and does not raise it again', async () => {
    const { npm, stillsafe } = world;
    npm.publish({ name: 'grown', version: '1.0.0' });
    const { run } = project({ grown: npx('grown') });
    await run(['lock']);
    npm.publish({ name: 'grown', version: '1.0.1', manifest: INSTALL_HOOK });
    expect((await run(['lock'])).status).toBe(1);
    await run(['accept', 'npm:grown']);
    expect((await run(['lock'])).status).toBe(0);
    expect((await stillsafe.tool('npm:grown')).decision).toBe('safe');
  });

  test('and the gate pass a tool once its unreadable code is waived', async () => {
    world.npm.publish({ name: 'garbled', version: '1.0.0', files: { 'index.js': 'function (' } });
    const { run } = project({ garbled: npx('garbled') });
    expect((await run(['lock'])).status).toBe(1);
    await run(['waive', 'npm:garbled', 'unreadable_code', '--reason', 'Read by hand', '--expires', '1d']);
    expect([(await run(['lock'])).status, (await run(['gate'])).status]).toEqual([0, 0]);
  });
});
