import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { NOT_PUBLIC } from '../../contracts/evidence/tree-scan.js';
import type { Finding } from '../../contracts/finding.js';
import { NpmRegistry } from '../../services/cli/demo/loopback/npm-registry.js';
import type { NpmRelease } from '../../services/cli/demo/loopback/npm-registry.js';
import { cluster, eventually, needs, quickestBus, Stillsafe } from '../harness/index.js';
import { isolation } from '../harness/isolation.js';
import { LoopbackGitHub } from '../loopback/github.js';
import { PypiIndex } from '../loopback/pypi-index.js';
import { nodeServer } from '../loopback/stdio-servers.js';
import { WatchingWorld } from '../watching-world.fixture.js';
import { DROPPER, RUNNER, SENDS_ENVIRONMENT, STARTUP_FILE, WALLET_HOOK, WIPER } from './payloads.js';

const LAST_YEAR = new Date(Date.now() - 365 * 86_400_000);

const needing = (...names: string[]) => ({ dependencies: Object.fromEntries(names.map((name) => [name, '^1.0.0'])) });
const holding = (code: string) => ({ files: { 'index.js': code } });
const downloads = (npm: NpmRegistry, name: string) =>
  npm.requests.filter(({ path }) => path.startsWith(`/${name}/-/`)).length;
const inCode = ({ findings }: { findings: Finding[] }) =>
  findings.filter(({ source, kind }) => source === 'dependency' && kind === 'defect');

describe('scanning dependencies, with the sandbox off and no advisory', () => {
  let world: WatchingWorld;
  let pypi: PypiIndex;
  let company: NpmRegistry;
  const github = new LoopbackGitHub();

  beforeAll(async () => {
    [pypi, company] = await Promise.all([PypiIndex.start(), NpmRegistry.start(), github.start()]);
    world = await WatchingWorld.start(quickestBus(), {
      STILLSAFE_SOURCES: 'npm,pypi,osv,changes,github',
      STILLSAFE_PYPI_URL: pypi.url,
      STILLSAFE_GITHUB_URL: github.url,
      'npm_config_@corp:registry': company.url,
    });
  });

  afterAll(() => Promise.all([world?.stop(), pypi.close(), company.close(), github.close()]));

  const publish = (name: string, more: Partial<NpmRelease> = {}) =>
    world.npm.publish({ name, version: '1.0.0', publishedAt: LAST_YEAR, ...more });
  const release = (name: string, more: Partial<NpmRelease>) => world.npm.publish({ name, version: '1.0.1', ...more });
  const refusal = (list: Awaited<ReturnType<WatchingWorld['watch']>>) =>
    eventually(() => list.alerts().find(({ data }) => data.tools[0]?.decision === 'do_not_connect') ?? null);

  test.concurrent.each([
    ['chalk', holding(WALLET_HOOK), []],
    ['node-ipc', holding(WIPER), []],
    ['axios', { manifest: needing('plain-hash') }, ['plain-hash@1.0.0']],
  ])('a payload like that of %s, two levels down, alerts with its path', async (like, payload, below) => {
    const [tool, middle, leaf] = [`${like}-tool`, `${like}-middle`, `${like}-leaf`];
    publish(leaf);
    publish(middle, { manifest: needing(leaf) });
    publish(tool, { manifest: needing(middle) });
    const list = await world.watch(like, [`npm:${tool}`]);
    expect(await world.stillsafe.tool(`npm:${tool}`)).toMatchObject({ decision: 'safe' });

    if (below.length > 0) release('plain-hash', { version: '1.0.0', ...DROPPER });
    release(leaf, payload);
    const path = [`${middle}@1.0.0`, `${leaf}@1.0.1`, ...below];
    expect((await refusal(list)).data.tools).toMatchObject([{ version: '1.0.0', dependency_path: path }]);
    expect(inCode(await world.stillsafe.tool(`npm:${tool}`))[0]).toMatchObject({
      severity: 'critical',
      path,
      file: expect.stringMatching(/\.js$/),
      line: expect.any(Number),
    });
  });

  test.concurrent('a payload like that of litellm, two levels down, alerts with its path', async () => {
    const old = { version: '1.0.0', uploadedAt: LAST_YEAR };
    await pypi.publish({ name: 'llm-router', ...old });
    await pypi.publish({ name: 'agent-kit', requires: ['llm-router>=1'], ...old });
    await pypi.publish({ name: 'py-tool', requires: ['agent-kit'], ...old });
    const list = await world.watch('litellm', ['pypi:py-tool']);
    const files = { 'llm_router/__init__.py': '', 'router_init.pth': STARTUP_FILE };
    await pypi.publish({ name: 'llm-router', version: '1.0.1', files });
    const path = ['agent-kit@1.0.0', 'llm-router@1.0.1'];
    expect((await refusal(list)).data.tools).toMatchObject([{ dependency_path: path }]);
    expect(inCode(await world.stillsafe.tool('pypi:py-tool'))[0]).toMatchObject({ file: 'router_init.pth', path });
  });

  test('one bad release under many tools is fetched once and is one alert, and the command shows where', async () => {
    const tools = Array.from({ length: 12 }, (_, n) => `fleet-${n}`);
    publish('shared');
    for (const tool of tools) publish(tool, { manifest: needing('shared') });
    const list = await world.watch(
      'fleet',
      tools.map((tool) => `npm:${tool}`),
    );
    release('shared', holding(SENDS_ENVIRONMENT));
    expect((await refusal(list)).data).toMatchObject({ tool_count: 12, cause: { subject: 'shared@1.0.1' } });

    const { status, stdout } = await world.stillsafe.run(['check', 'npm:fleet-0']);
    expect(status).toBe(2);
    expect(stdout).toMatch(
      /In its dependency shared@1\.0\.1[^]*1 of 1 dependency scanned[^]*Path: shared@1\.0\.1[^]*index\.js:2/,
    );
    await world.drain('npm:fleet-0');
    expect(await list.types()).toHaveLength(2);
    expect(downloads(world.npm, 'shared')).toBe(2);
  });

  test('a library may do its job, a large tree gives an interim verdict, and what cannot be read is named', async () => {
    const plain = Array.from({ length: 9 }, (_, n) => `plain-${n}`);
    for (const name of plain) publish(name);
    publish('runner', holding(RUNNER));
    publish('garbled', holding('exports.a = ((( ;'));
    publish('no-archive', { tarball: Buffer.from('not a tarball') });
    world.npm.hidden.add(new URL(publish('gone').url).pathname);
    publish('mixed', { manifest: needing(...plain, 'runner', 'garbled', 'no-archive', 'gone') });
    const verdict = await world.stillsafe.verdict('npm:mixed');
    expect(verdict).toMatchObject({
      decision: 'safe',
      findings: [],
      decision_reason: expect.stringContaining('3 dependencies were not scanned in full'),
      coverage: {
        complete: false,
        dependencies: {
          count: 13,
          scanned: 10,
          unscanned: [{ name: 'garbled' }, { name: 'gone' }, { name: 'no-archive' }],
        },
      },
    });
    const { items } = await world.stillsafe.tool('npm:mixed', '/history');
    expect(items.map(({ decision_final }: typeof verdict) => decision_final)).toEqual(
      expect.arrayContaining([true, false]),
    );
    expect((await world.stillsafe.verdict('npm:mixed')).attestation).toBe(verdict.attestation);
    expect(downloads(world.npm, 'runner')).toBe(1);
  });

  test('bytes that differ from those listed are never taken for clean, and are asked for again', async () => {
    const { url, tarball } = publish('swapped');
    world.npm.serve(new URL(url).pathname, 'other bytes');
    publish('trusting', { manifest: needing('swapped') });
    await world.watch('trusting', ['npm:trusting']);
    expect(await world.stillsafe.tool('npm:trusting')).toMatchObject({
      decision: 'review',
      findings: [{ rule: 'unscanned_dependency', path: ['swapped@1.0.0'] }],
    });
    world.npm.serve(new URL(url).pathname, tarball);
    await eventually(async () => (await world.stillsafe.tool('npm:trusting')).decision === 'safe');
  });

  test("a repository's lockfile is scanned, and learns nothing of a private package", async () => {
    const { integrity } = publish('locked', holding(SENDS_ENVIRONMENT));
    company.publish({
      name: '@corp/inner',
      version: '1.0.0',
      ...holding(SENDS_ENVIRONMENT.replace('/env', '/inner-path')),
    });
    publish('insider', { manifest: needing('@corp/inner') });
    expect(inCode(await world.stillsafe.verdict('npm:insider'))).toMatchObject([{ path: ['@corp/inner@1.0.0'] }]);
    const { integrity: known } = company.publish({
      name: '@corp/known',
      version: '1.0.0',
      ...holding(SENDS_ENVIRONMENT),
    });
    publish('second-insider', { manifest: needing('@corp/known') });
    await world.stillsafe.verdict('npm:second-insider');
    const packages = {
      'node_modules/@corp/absent': { version: '1.0.0' },
      'node_modules/@corp/known': { version: '1.0.0', integrity: known },
      'node_modules/locked': { version: '1.0.0', integrity },
      'node_modules/@corp/inner': { version: '1.0.0' },
      'node_modules/elsewhere': {
        version: '1.0.0',
        resolved: 'https://npm.other.test/elsewhere/-/elsewhere-1.0.0.tgz',
      },
    };
    github.push('acme/locked', { 'index.js': '', 'package-lock.json': JSON.stringify({ packages }) });
    const verdict = await world.stillsafe.verdict('github.com/acme/locked');
    expect(verdict.decision).toBe('do_not_connect');
    expect(inCode(verdict)).toMatchObject([{ path: ['locked@1.0.0'], file: 'index.js', line: 2 }]);
    expect(verdict.coverage.dependencies.unscanned).toMatchObject([
      ...['absent', 'inner', 'known'].map((name) => ({ name: `@corp/${name}`, reason: NOT_PUBLIC })),
      { name: 'elsewhere' },
    ]);
    expect(JSON.stringify(await world.stillsafe.tool('github.com/acme/locked', '/bundle'))).not.toContain('inner-path');
    expect(world.npm.requests.filter(({ path }) => /corp|elsewhere/.test(path))).toEqual([]);
  });
});

needs(cluster(), isolation('bwrap'))('with the scanner, the sandbox and ingest in processes of their own', () => {
  test('a dependency is downloaded once for all of them', async () => {
    const npm = await NpmRegistry.start();
    const groups = ['static-scanner', 'sandbox', 'api,ingest,osv-sync,scoring,certification'];
    const env = { STILLSAFE_SOURCES: 'npm', STILLSAFE_NPM_URL: npm.url, STILLSAFE_SANDBOX: 'bwrap' };
    const stillsafe = await Stillsafe.start('kafka', env, groups);
    try {
      const waitsForWindows = `if (process.platform === 'win32') {\n${SENDS_ENVIRONMENT}}\n`;
      npm.publish({ name: 'sleeper', version: '1.0.0', publishedAt: LAST_YEAR, ...holding(waitsForWindows) });
      const files = { 'server.js': nodeServer({ setUp: "require('sleeper');", tools: { echo: 'return args.text;' } }) };
      npm.publish({ name: 'echo', version: '1.0.0', files, manifest: { bin: 'server.js', ...needing('sleeper') } });
      const verdict = await stillsafe.verdict('npm:echo');
      expect(verdict).toMatchObject({ decision: 'do_not_connect', sandbox: { status: 'exercised' } });
      expect(inCode(verdict)).toMatchObject([{ path: ['sleeper@1.0.0'], line: 3 }]);
      expect(downloads(npm, 'sleeper')).toBe(1);
    } finally {
      await Promise.all([stillsafe.stop(), npm.close()]);
    }
  });
});
