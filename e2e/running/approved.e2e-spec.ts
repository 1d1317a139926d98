import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually, onEitherBus } from '../harness/index.js';
import { advisory } from '../loopback/osv-bucket.js';
import { INSTALL_HOOK, WatchingWorld } from '../watching-world.fixture.js';
import { helperPackage, isRunning, Laptop, notesServer } from './laptop.fixture.js';

onEitherBus('a laptop runs what its team approved', (bus) => {
  let world: WatchingWorld;
  let laptop: Laptop;
  beforeAll(async () => {
    world = await WatchingWorld.start(bus);
    const { stillsafe, npm } = world;
    const { token } = (await stillsafe.api('POST', '/v1/tokens', { name: 'laptops', scope: 'check' })).body;
    laptop = new Laptop({
      STILLSAFE_URL: stillsafe.url,
      STILLSAFE_TOKEN: token,
      STILLSAFE_SOURCES: 'npm',
      STILLSAFE_NPM_URL: npm.url,
    });
  });
  afterAll(async () => {
    await laptop.close();
    await world.stop();
  });

  test('past a payload, on to a harmless release, and no longer once it is malware', async () => {
    const { stillsafe, npm, osv } = world;
    npm.publish(helperPackage('pad', '1.0.0'));
    npm.publish(notesServer('notes', '1.0.0', 'pad'));
    await stillsafe.verdict('npm:notes');
    const approval = { target: 'npm:notes', reason: 'Read it', follow: true, cooling_off_seconds: 3 };
    expect((await stillsafe.api('POST', '/v1/approvals', approval)).status).toBe(201);

    npm.publish(helperPackage('pad', '1.0.1', INSTALL_HOOK));
    expect((await stillsafe.verdict('npm:notes')).decision).toBe('review');
    expect(await laptop.about(['npm:notes'])).toMatchObject({ version: '1.0.0', helper: '1.0.0' });

    npm.publish(helperPackage('pad', '1.0.2'));
    npm.publish(notesServer('notes', '1.0.1', 'pad'));
    const chosen = async () => {
      const { status } = (await stillsafe.api('POST', '/v1/run-status', { target: 'npm:notes' })).body;
      return JSON.parse(Buffer.from(status.split('.')[1], 'base64url').toString()).state?.version;
    };
    expect([(await stillsafe.verdict('npm:notes')).decision, await chosen()]).toEqual(['safe', '1.0.0']);
    await eventually(async () => (await chosen()) === '1.0.1');
    // On a slow machine one launch may start the earlier state while the later one installs.
    const { agent, running } = await eventually(async () => {
      const agent = await laptop.connect(['npm:notes']);
      const running = await agent.about();
      return running.version === '1.0.1' ? { agent, running } : agent.client.close().then(() => null);
    });
    expect(running.helper).toBe('1.0.2');

    await osv.publish(advisory('MAL-2030-1', 'pad', ['1.0.2']));
    const verdict = await eventually(async () => {
      const latest = await stillsafe.tool('npm:notes');
      return latest.decision === 'do_not_connect' && latest;
    });
    await eventually(() => !isRunning(running.pid));
    expect(Date.now() - Date.parse(verdict.issued_at)).toBeLessThan(10_000);
    expect(await agent.call()).toEqual({ isError: true, text: expect.stringMatching(/stopped npm:notes.*MAL-2030-1/) });
    expect(await laptop.launch(['npm:notes'])).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining('MAL-2030-1'),
    });
    await expect(laptop.connect(['npm:notes'])).rejects.toThrow(
      /^[^\n]*Stillsafe did not start npm:notes\. Do not connect/,
    );
    await eventually(async () => {
      expect((await stillsafe.get('/v1/exposure/report?subject=MAL-2030-1')).machines).toMatchObject([
        { contact: 'ran' },
      ]);
    });
  });
});
