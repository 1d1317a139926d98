import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { eventually, needs, scratch, Stillsafe } from '../harness/index.js';
import { Receiver } from '../loopback/receiver.js';

const PRELOAD = new URL('lossy-disk.js', import.meta.url).href;

/** Builds the folder that had this inode out of what was synced, and nothing else. */
function afterPowerCut(disk: string, inode: number, path: string) {
  mkdirSync(path, { recursive: true });
  const listing = join(disk, `${inode}.folder`);
  for (const entry of existsSync(listing) ? JSON.parse(readFileSync(listing, 'utf8')) : []) {
    const [kept, to] = [join(disk, `${entry.inode}.file`), join(path, entry.name)];
    if (entry.folder) afterPowerCut(disk, entry.inode, to);
    else if (existsSync(kept)) copyFileSync(kept, to);
    else writeFileSync(to, '');
  }
}

needs(process.platform !== 'linux' && 'this is not Linux')('the embedded store', () => {
  test('keeps every acknowledged event, and its keys, when all that was not synced is dropped', async () => {
    const [home, disk, skill, survivor] = ['home', 'disk', 'skill', 'survivor'].map((name) => scratch(name));
    writeFileSync(join(skill, 'SKILL.md'), '---\nname: dates\ndescription: Formats dates.\n---\nUse ISO dates.\n');
    const receiver = await Receiver.start();
    const stillsafe = await Stillsafe.start('embedded', {
      STILLSAFE_DATA_DIR: join(home, 'not', 'yet', 'made'),
      NODE_OPTIONS: `--import ${PRELOAD}`,
      LOSSY_DISK: disk,
    });
    try {
      const channels = [{ type: 'webhook', url: receiver.url('/kept') }];
      const { body: watchlist } = await stillsafe.api('POST', '/v1/watchlists', { name: 'kept', channels });
      const verdict = await stillsafe.verdict(`skill:${skill}`);
      const keys = await stillsafe.get('/.well-known/jwks.json');
      const files = readdirSync(stillsafe.env.STILLSAFE_DATA_DIR!).filter((name) => name.includes('key'));
      expect(files.sort()).toEqual(['sealing-key', 'signing-key.pem']);

      // A clean stop makes a checkpoint, so what came before it must be in the tables' own files.
      await stillsafe.kill('SIGTERM');
      await stillsafe.restart();
      const acknowledged: string[] = [];
      const writers = Array.from({ length: 4 }, async () => {
        for (;;) acknowledged.push((await stillsafe.api('POST', '/v1/tokens', { name: 'ci' })).body.id);
      });
      const stopped = Promise.allSettled(writers);
      await eventually(() => acknowledged.length >= 100);
      await stillsafe.kill();
      await stopped;

      afterPowerCut(disk, statSync(home).ino, survivor);
      await stillsafe.restart({ STILLSAFE_DATA_DIR: join(survivor, 'not', 'yet', 'made'), NODE_OPTIONS: '' });
      const { items } = await stillsafe.get('/v1/tokens');
      expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
      expect((await stillsafe.tool(verdict.tool)).attestation).toBe(verdict.attestation);
      expect(await stillsafe.get('/.well-known/jwks.json')).toEqual(keys);
      const [{ id, secret }] = watchlist.channels;
      await stillsafe.api('POST', `/v1/watchlists/${watchlist.id}/channels/${id}/test`);
      await eventually(() => receiver.alerts('/kept', secret, 'channel.test').length === 1);
    } finally {
      await Promise.all([stillsafe.stop(), receiver.stop()]);
    }
  });
});
