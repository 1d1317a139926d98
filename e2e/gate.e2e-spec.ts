import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { parse } from 'yaml';
import { needs, newStore, onEitherBus, program, ROOT, runCommand, scratch, TOKEN } from './harness/index.js';
import { sarifErrors } from './harness/sarif.js';
import { LoopbackGitHub } from './loopback/github.js';
import { McpHost, readOnlyTool, WEATHER_TOOLS } from './loopback/mcp-server.js';
import { INSTALL_HOOK, WatchingWorld } from './watching-world.fixture.js';

const ACTION = join(ROOT, 'infra/github-action');
const WORKFLOW_TOKEN = new LoopbackGitHub().token;
const npx = (name: string) => ({ command: 'npx', args: ['-y', name], env: { API_KEY: 'fake-secret' } });

function project(servers: object) {
  const folder = scratch('project é');
  const write = (file: string, text: string) => writeFileSync(join(folder, file), text);
  const declare = (mcpServers: object) => write('.mcp.json', JSON.stringify({ mcpServers }));
  declare(servers);
  return { folder, write, declare, read: (file = 'stillsafe.lock') => readFileSync(join(folder, file), 'utf8') };
}

/** Runs the gate step of action.yml as the runner would: its own command, with its variables filled from the inputs. */
function runAction(folder: string, url: string, inputs: Record<string, string> = {}, settings: object = {}) {
  const action = parse(readFileSync(join(ACTION, 'action.yml'), 'utf8'));
  const step = action.runs.steps.find(({ id }: { id?: string }) => id === 'gate');
  const fill = (text: string) =>
    text
      .replace(/\$\{\{ inputs\.(\w+) \}\}/, (_, name) => inputs[name] ?? action.inputs[name].default)
      .replace(/\$\{\{.* github\.token .*\}\}/, WORKFLOW_TOKEN);
  const env = {
    ...Object.fromEntries(Object.entries<string>(step.env).map(([name, value]) => [name, fill(value)])),
    PATH: process.env.PATH,
    GITHUB_ACTION_PATH: ACTION,
    GITHUB_OUTPUT: join(folder, 'output'),
    GITHUB_STEP_SUMMARY: join(folder, 'summary.md'),
    STILLSAFE_URL: url,
    STILLSAFE_TOKEN: TOKEN,
    ...settings,
  };
  return new Promise<{ status: number | null; stdout: string }>((resolve) => {
    const child = execFile('bash', ['-c', step.run], { cwd: folder, env }, (_error, stdout) =>
      resolve({ status: child.exitCode, stdout }),
    );
  });
}

const rulesOf = (report: { tools: { target: string; failures: { rule: string }[] }[] }) =>
  Object.fromEntries(report.tools.map(({ target, failures }) => [target, failures.map(({ rule }) => rule)]));

onEitherBus('lock and gate', (bus) => {
  let world: WatchingWorld;
  let host: McpHost;
  beforeAll(async () => {
    [world, host] = await Promise.all([WatchingWorld.start(bus), new McpHost().start()]);
  });
  afterAll(() => Promise.all([world.stop(), host.close()]));

  it('pins a project, and fails on a new release, a changed tool list and a tool that is not pinned', async () => {
    const { npm, stillsafe } = world;
    for (const name of ['notes', 'extra', 'late']) npm.publish({ name, version: '1.0.0' });
    const weather = host.serve('weather');
    const servers = { notes: npx('notes'), weather: { url: weather.url }, local: { command: './server' } };
    const { folder, read, write, declare } = project(servers);
    const run = (...args: string[]) => stillsafe.run(args, {}, folder);
    mkdirSync(join(folder, 'greet'));
    write('greet/SKILL.md', '---\nname: greet\ndescription: Greets the user.\n---\nSay hello.\n');

    expect((await run('lock', 'skill:./greet')).status).toBe(0);
    const { tools } = JSON.parse(read());
    expect(Object.keys(tools)).toEqual([weather.target, 'npm:notes', 'skill:./greet']);
    expect(tools[weather.target].tools_hash).toBe((await stillsafe.tool(weather.target)).tools_hash);
    expect(read()).not.toMatch(/fake-secret|project é/);

    write('stillsafe.lock', `\ufeff${read().replaceAll('\n', '\r\n')}`);
    const passed = await run('gate');
    expect(passed.stdout).toMatch(/^Stillsafe gate passed: 3 of 3[^]*local cannot be pinned/);
    expect(passed.status).toBe(0);

    npm.publish({ name: 'notes', version: '1.0.1', manifest: INSTALL_HOOK });
    weather.tools = [...WEATHER_TOOLS, readOnlyTool('get_wind', 'Returns the wind speed at a harbour.')];
    expect((await run('lock', 'npm:extra')).status).toBe(0);
    declare({ ...servers, late: npx('late') });
    const failed = await run('gate', '--json', '--sarif', 'gate.sarif');
    expect(rulesOf(failed.json())).toEqual({
      [weather.target]: ['digest_changed', 'tools_changed'],
      'npm:extra': [],
      'npm:late': ['not_locked'],
      'npm:notes': ['digest_changed', 'answer'],
      'skill:./greet': [],
    });
    expect(failed.status).toBe(1);
    expect(sarifErrors(JSON.parse(read('gate.sarif')))).toEqual([]);
    const { artifactLocation, region } = JSON.parse(read('gate.sarif')).runs[0].results.at(-1).locations[0]
      .physicalLocation;
    expect(read(artifactLocation.uri).split('\n')[region.startLine - 1]).toContain('"npm:notes"');

    const before = read();
    expect((await run('lock', 'npm:no-such-package')).status).toBe(3);
    expect(read()).toBe(before);
  });

  it("runs the Action's entry point to a failure, and to a pass once the finding is waived", async () => {
    const { npm, stillsafe } = world;
    const deprecated = '`` <img src=x> | [click](https://x.test) @everyone';
    npm.publish({ name: 'old', version: '1.0.0', listed: { deprecated } });
    const { folder, read } = project({ old: npx('old@1.0.0') });
    await stillsafe.run(['lock', '--accept', 'Its successor is not ready'], {}, folder);

    expect((await runAction(folder, stillsafe.url)).status).toBe(1);
    expect(read('output')).toBe('status=1\nsarif_file=stillsafe.sarif\n');
    expect(read('summary.md')).toMatch(/^## Stillsafe gate failed[^]*\n- ` [^`]*<img src=x>[^`]* `\n/);

    const expires_at = new Date(Date.now() + 3_600_000).toISOString();
    await stillsafe.api('POST', '/v1/waivers', {
      target: 'npm:old@1.0.0',
      rule: 'deprecated',
      reason: 'Known',
      expires_at,
    });
    expect((await runAction(folder, stillsafe.url)).status).toBe(0);
    const unrun = await runAction(folder, stillsafe.url, { fail_on_behavioral: 'true' });
    expect(unrun).toMatchObject({ status: 3, stdout: expect.stringContaining('the sandbox did not run') });
    expect((await runAction(folder, stillsafe.url, { require_certified: 'yes' })).status).toBe(3);
  });

  it("gives GitHub the workflow's token, and gives a mirror none", async () => {
    const github = await new LoopbackGitHub().start();
    try {
      github.push('team/notes', { 'index.js': 'console.log(1);\n' });
      github.describe('team/notes', { private: true });
      const { folder } = project({});
      const settings = {
        STILLSAFE_SOURCES: 'github',
        STILLSAFE_SANDBOX: 'off',
        STILLSAFE_GITHUB_URL: github.url,
        STILLSAFE_ALLOW_HOSTS: '127.0.0.1',
        ...(await newStore(bus)),
      };
      await runCommand(['lock', 'github.com/team/notes'], { ...settings, GITHUB_TOKEN: github.token }, folder);
      expect((await runAction(folder, '', {}, { ...settings, GITHUB_API_URL: github.url })).status).toBe(0);
      expect((await runAction(folder, '', {}, { ...settings, GITHUB_API_URL: 'https://api.test' })).status).toBe(3);
    } finally {
      await github.close();
    }
  });

  it('works with no server and an empty data folder, and cannot tell while a source is down', async () => {
    const { npm, osv, stillsafe } = world;
    npm.publish({ name: 'moving', version: '1.0.0' });
    const { folder } = project({ moving: npx('moving') });
    await stillsafe.run(['lock'], {}, folder);
    npm.publish({ name: 'moving', version: '1.0.1', manifest: INSTALL_HOOK });
    osv.down = true;

    const result = await stillsafe.run(['gate', '--json'], await newStore('embedded'), folder);
    expect(rulesOf(result.json())).toEqual({ 'npm:moving': ['digest_changed', 'answer', 'could_not_tell'] });
    expect(result.status).toBe(3);

    const checked = await stillsafe.run(['check', 'npm:moving@1.0.0'], await newStore(bus));
    expect(checked).toMatchObject({ status: 3, stdout: expect.stringMatching(/Review[^]*advisory source is down/) });
  });
});

it('exits 3 with no lockfile, and leaves a newer one as it is', async () => {
  const { folder, write, read } = project({});
  const run = (command: string) => runCommand([command], { STILLSAFE_DATA_DIR: join(folder, 'data') }, folder);
  expect(await run('gate')).toMatchObject({ status: 3, stderr: expect.stringContaining('Run `stillsafe lock`') });
  write('stillsafe.lock', '{"lockfile_version": 99}');
  expect(await run('lock')).toMatchObject({ status: 3, stderr: expect.stringContaining('Upgrade Stillsafe') });
  expect(read()).toBe('{"lockfile_version": 99}');
});

needs(program('actionlint'))('the workflow in the docs', () => {
  it('passes actionlint, which knows the inputs of the Action', async () => {
    const workflow = /```yaml\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/gate.md'), 'utf8'))![1]!;
    const { folder, write } = project({});
    for (const path of ['.git', '.github/workflows', 'action']) mkdirSync(join(folder, path), { recursive: true });
    write('action/action.yml', readFileSync(join(ACTION, 'action.yml'), 'utf8'));
    const lint = (text: string) => {
      write('.github/workflows/gate.yml', text.replace(/OWNER\/stillsafe\S+/, './action'));
      return promisify(execFile)('actionlint', [], { cwd: folder });
    };

    expect((await lint(workflow)).stdout).toBe('');
    await expect(lint(workflow.replace('fail_on_behavioral', 'fail_on_behaviour'))).rejects.toMatchObject({
      stdout: expect.stringContaining('input "fail_on_behaviour" is not defined'),
    });
  });
});
