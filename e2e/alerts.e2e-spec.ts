import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, onEitherBus } from './harness/index.js';
import { advisory } from './loopback/osv-bucket.js';
import { HIGH, WatchingWorld } from './watching-world.fixture.js';

onEitherBus('channels and waivers', (bus) => {
  let world: WatchingWorld;
  beforeAll(async () => {
    world = await WatchingWorld.start(bus);
  });
  afterAll(() => world.stop());

  it("waits out Slack's 429 beside a stalled webhook, keeps markup as text, and logs no secret", async () => {
    const { npm, receiver, stillsafe } = world;
    npm.publish({ name: 'old', version: '1.0.0' });
    npm.deprecate('old', '1.0.0', '<!channel> gone');
    receiver.script('/T0/hidden-path', { status: 429, headers: { 'retry-after': '2' } });
    const release = receiver.stall('/chat');
    const channels = [{ type: 'slack', url: receiver.url('/T0/hidden-path') }];
    const list = await world.watch('chat', ['npm:old'], { channels });
    const message = await eventually(() => receiver.accepted('/T0/hidden-path')[0] ?? null);
    release();

    expect(message.at - receiver.requests.find(({ status }) => status === 429)!.at).toBeGreaterThanOrEqual(2000);
    expect(message.body).toContain('&lt;!channel&gt;');
    expect(message.body).not.toContain('Open in Stillsafe');
    const shown = stillsafe.output + JSON.stringify([await stillsafe.get(list.path), await list.raised()]);
    expect(shown).not.toContain('hidden-path');
    expect(shown).not.toContain(list.secret);
  });

  it('signs with both secrets after a rotation, and redelivers a failure', async () => {
    const { receiver, stillsafe } = world;
    const list = await world.watch('rotated', []);
    const channel = `${list.path}/channels/${list.channels[0].id}`;
    const { secret } = (await stillsafe.api('POST', `${channel}/rotate`)).body;
    receiver.script('/rotated', { status: 500 });
    const { alert } = (await stillsafe.api('POST', `${channel}/test`)).body;
    await eventually(async () => (await stillsafe.get('/v1/alerts?state=failed')).items[0]?.id === alert);

    expect((await stillsafe.api('POST', `/v1/alerts/${alert}/redeliver`)).status).toBe(202);
    await list.settled(1);
    expect(receiver.alerts('/rotated', secret)).toEqual([await list.alert('channel.test')]);
    expect((await stillsafe.api('POST', `/v1/alerts/${alert}/acknowledge`)).body.acknowledged_by).toBeTruthy();
  });

  it('holds alerts for the digest', async () => {
    world.npm.publish({ name: 'daily', version: '1.0.0' });
    const digest_time = new Date(Date.now() + 12 * 3_600_000).toISOString().slice(11, 16);
    const list = await world.watch('daily', ['npm:daily'], { delivery: 'daily', digest_time });
    expect((await list.raised())[0].state).toBe('held');

    await world.stillsafe.api('PATCH', list.path, { delivery: 'immediate' });
    await list.settled(1);
    expect(list.alerts()).toMatchObject([{ type: 'alerts.digest', data: { alerts: [{ type: 'watch.started' }] } }]);
  });

  it('waives an advisory by its alias, and leaves the signed verdict alone', async () => {
    const { npm, osv, stillsafe } = world;
    npm.publish({ name: 'flawed', version: '1.0.0' });
    const list = await world.watch('waiving', ['npm:flawed']);
    await osv.publish(advisory('GHSA-waived', 'flawed', 'all', { ...HIGH, aliases: ['CVE-2026-1'] }));
    await list.alert('advisory.published');

    const request = { target: 'npm:flawed', rule: 'CVE-2026-1', reason: 'Unused', expires_at: '2999-01-01T00:00:00Z' };
    await eventually(async () => (await stillsafe.api('POST', '/v1/waivers', request)).status === 201);
    expect(await stillsafe.tool('npm:flawed', '/waivers')).toMatchObject({
      signed_decision: 'review',
      decision: 'safe',
    });
  });

  it('alerts on a dead advisory source, and on its return', async () => {
    world.npm.publish({ name: 'blind', version: '1.0.0' });
    const list = await world.watch('blind', ['npm:blind']);
    world.osv.down = true;
    expect((await list.alert('monitoring.degraded')).data.source?.name).toBe('osv');
    world.osv.down = false;
    expect((await list.alert('monitoring.recovered')).data.source?.name).toBe('osv');
  });
});
