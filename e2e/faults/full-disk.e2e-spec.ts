import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, needs, scratch } from '../harness/index.js';
import { newDataFolder } from '../harness/stores.js';
import { INSTALL_HOOK, WatchingWorld } from '../watching-world.fixture.js';

const DISK_MB = 160;
const disk = scratch('disk');
const mount = ['-t', 'tmpfs', '-o', `size=${DISK_MB}m`, 'tmpfs', disk];
const mountable = spawnSync('unshare', ['--mount', 'mount', ...mount]).status === 0;

needs(!mountable && 'a tmpfs cannot be mounted here')('the embedded server on a disk that fills up', () => {
  const filler = join(disk, 'filler');
  let world: WatchingWorld;

  function fill() {
    expect(() => writeFileSync(filler, Buffer.alloc(DISK_MB << 20))).toThrow(/ENOSPC/);
  }

  beforeAll(async () => {
    execFileSync('mount', mount);
    cpSync(newDataFolder(), join(disk, 'data'), { recursive: true });
    world = await WatchingWorld.start('embedded', { STILLSAFE_DATA_DIR: join(disk, 'data') });
  });

  afterAll(async () => {
    await world?.stop();
    execFileSync('umount', ['--lazy', disk]);
  });

  it('refuses clearly, keeps answering, and catches up once there is room', async () => {
    const { npm, stillsafe } = world;
    npm.publish({ name: 'notes', version: '1.0.0' });
    const list = await world.watch('disk', ['npm:notes']);
    await list.settled(1);

    fill();
    npm.publish({ name: 'notes', version: '1.0.1', manifest: INSTALL_HOOK });
    const refused = await stillsafe.api('POST', '/v1/watchlists', { name: 'refused', targets: [], channels: [] });
    expect(refused).toMatchObject({ status: 503, body: { detail: expect.stringMatching(/disk .* is full/) } });
    expect(await stillsafe.tool('npm:notes')).toMatchObject({ version: '1.0.0' });
    await eventually(() => /disk .* is full/.test(stillsafe.output));

    rmSync(filler);
    await list.settled(2);
    expect(await list.types()).toEqual(['watch.started', 'tool.drifted']);
  });

  it('loses nothing that it acknowledged when it is killed with the disk full', async () => {
    const { npm, stillsafe } = world;
    npm.publish({ name: 'late', version: '1.0.0' });
    const accepted = await stillsafe.api('POST', '/v1/watchlists', {
      name: 'late',
      targets: ['npm:late'],
      channels: [],
    });
    expect(accepted.status).toBe(201);
    fill();
    await expect(stillsafe.restart()).rejects.toThrow(/disk .* is full/);
    expect(stillsafe.processes[0]?.child.exitCode).toBe(3);

    rmSync(filler);
    await stillsafe.restart();
    expect((await eventually(() => stillsafe.tool('npm:late'))).decision).toBe('safe');
    const { items } = await stillsafe.get('/v1/watchlists');
    expect(items.map(({ name }: { name: string }) => name).sort()).toEqual(['disk', 'late']);
    expect(await stillsafe.run(['audit'])).toMatchObject({ status: 0 });
  });
});
