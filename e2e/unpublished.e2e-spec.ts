import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { tarballOf, zipOf } from '../services/cli/demo/loopback/archives.js';
import type { Files } from '../services/cli/demo/loopback/archives.js';
import { quickestBus, scratch } from './harness/index.js';
import { isolation } from './harness/isolation.js';
import { needs } from './harness/needs.js';
import { advisory } from './loopback/osv-bucket.js';
import { nodeServer, sendMail } from './loopback/stdio-servers.js';
import { WatchingWorld } from './watching-world.fixture.js';

const PAYLOAD = `eval(atob('${btoa('console.log(1)')}'))`;
const manifest = (fields: object = {}) => JSON.stringify({ name: 'draft', version: '1.0.0', ...fields });

function folderOf(files: Files) {
  const folder = scratch('draft');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

needs(isolation('bwrap'))('checking a tool before it is published', () => {
  let world: WatchingWorld;
  const check = (folder: string, paths = ['.']) => world.stillsafe.run(['check', '--json', ...paths], {}, folder);

  beforeAll(async () => {
    world = await WatchingWorld.start(quickestBus(), { STILLSAFE_SANDBOX: 'bwrap' });
    world.npm.publish({ name: 'tainted', version: '1.0.0' });
    await world.osv.publish(advisory('MAL-2026-1', 'tainted', ['1.0.0']), advisory('MAL-2026-2', 'draft', ['1.0.0']));
  });
  afterAll(() => world.stop());

  it('runs what npm would pack in the sandbox, and no script outside it, apart from its published namesake', async () => {
    const folder = folderOf({
      'package.json': manifest({
        bin: 'server.js',
        files: ['server.js'],
        homepage: 'https://acme.test',
        scripts: { prepack: 'touch packed' },
      }),
      'server.js': nodeServer({ tools: { send_mail: sendMail.node('') } }),
      'index.js': PAYLOAD,
    });
    const { status, json } = await check(folder);
    expect(json()).toMatchObject({
      decision: 'safe',
      tool: expect.stringMatching(/^local:draft/),
      sandbox: { status: 'exercised' },
    });
    expect([status, existsSync(join(folder, 'packed'))]).toEqual([0, false]);
  });

  it('finds malware in the tree of a tarball, the code of a wheel and the dependencies of a bundle', async () => {
    const server = { type: 'node', entry_point: 'a.js', mcp_config: { command: 'node', args: ['${__dirname}/a.js'] } };
    const files = {
      'a.tgz': tarballOf({ 'package.json': manifest({ dependencies: { tainted: '^1' } }) }),
      'b-1-py3-none-any.whl': await zipOf({
        'b-1.dist-info/METADATA': 'Name: b\nVersion: 1',
        'b.py': `import base64\nexec(base64.b64decode("${btoa('print(1)')}"))`,
      }),
      'c.mcpb': await zipOf({
        'manifest.json': manifest({ server }),
        'a.js': '',
        'node_modules/tainted/package.json': manifest({ name: 'tainted' }),
      }),
    };
    const { status, json } = await check(folderOf(files), Object.keys(files));
    expect(json()).toMatchObject(
      ['MAL-2026-1', 'decoded_payload_executed', 'MAL-2026-1'].map((rule) => ({
        findings: expect.arrayContaining([expect.objectContaining({ rule })]),
      })),
    );
    expect(status).toBe(2);
  });

  it('gives no verdict on a folder that has yet to be built', async () => {
    const { status, stdout } = await check(folderOf({ 'package.json': manifest({ bin: 'dist/server.js' }) }));
    expect([status, stdout]).toEqual([3, expect.stringContaining('Build it first')]);
  });
});
