import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually, scratch } from './harness/index.js';
import { WatchingWorld } from './watching-world.fixture.js';

const SECRET = 'fake-secret-hunter2';
let world: WatchingWorld;

beforeAll(async () => {
  world = await WatchingWorld.start('embedded');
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
