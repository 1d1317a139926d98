import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { digestOf } from '../infra/signing/digest.js';
import { eventually, onEitherBus } from './harness/index.js';
import { advisory } from './loopback/osv-bucket.js';
import { HIGH, INSTALL_HOOK, WatchingWorld } from './watching-world.fixture.js';

onEitherBus('the monitoring loop', (bus) => {
  let world: WatchingWorld;
  beforeAll(async () => {
    world = await WatchingWorld.start(bus, { STILLSAFE_PUBLIC_URL: 'https://stillsafe.test' });
  });
  afterAll(() => world.stop());

  it('alerts once on a bad release, and once on an advisory that came while it was down', async () => {
    const { npm, osv, stillsafe } = world;
    npm.publish({ name: 'notes', version: '1.0.0' });
    const list = await world.watch('loop', ['npm:notes']);

    npm.publish({ name: 'notes', version: '1.0.1', manifest: INSTALL_HOOK });
    const drifted = await list.alert('tool.drifted');
    expect(drifted.data.tools).toEqual([
      expect.objectContaining({
        tool: 'npm:notes',
        version: '1.0.1',
        decision: 'review',
        previous_decision: 'safe',
        last_safe_version: '1.0.0',
        url: 'https://stillsafe.test/#/tools/npm%3Anotes',
      }),
    ]);
    await list.settled(2);
    await eventually(async () => (await stillsafe.tool('npm:notes')).decision_final);
    const before = (await stillsafe.tool('npm:notes', '/history')).items;

    await stillsafe.kill();
    await osv.publish(advisory('GHSA-loop', 'notes', ['1.0.1'], HIGH));
    await stillsafe.restart();

    expect((await list.alert('advisory.published')).data.tools[0]).toMatchObject({ advisories: ['GHSA-loop'] });
    await world.drain('npm:notes');
    await list.settled(3);
    expect(list.alerts().map(({ type }) => type)).toEqual(['watch.started', 'tool.drifted', 'advisory.published']);

    const history = (await stillsafe.tool('npm:notes', '/history')).items;
    const attestations = history.map(({ attestation }: { attestation: string }) => attestation);
    expect(history.slice(0, before.length)).toEqual(before);
    expect(history.length).toBeGreaterThan(before.length);
    expect(history.map(({ previous }: { previous: string }) => previous)).toEqual([
      null,
      ...attestations.slice(0, -1).map(digestOf),
    ]);
  });

  it('tells each channel once of 50 tools, across an outage and a crash, and retracts it once', async () => {
    const { npm, osv, receiver, mailbox, stillsafe } = world;
    const names = Array.from({ length: 50 }, (_, index) => `server-${String(index).padStart(2, '0')}`);
    npm.publish({ name: 'deep', version: '1.0.0' });
    npm.publish({ name: 'middle', version: '1.0.0', manifest: { dependencies: { deep: '^1.0.0' } } });
    for (const name of names) npm.publish({ name, version: '1.0.0', manifest: { dependencies: { middle: '^1.0.0' } } });
    const tools = names.map((name) => `npm:${name}`);
    const list = await world.watch('fleet', tools, {
      channels: [
        { type: 'slack', url: receiver.url('/fleet-slack') },
        { type: 'email', to: 'fleet@team.test' },
      ],
    });
    await list.settled(1);
    expect(list.alerts()[0]?.data).toMatchObject({ tool_count: 50, summary: 'Now watching 50 tools: 50 safe' });

    await Promise.all([receiver.down(), mailbox.down()]);
    await osv.publish(advisory('MAL-2026-1', 'deep', ['1.0.0']));
    await eventually(async () => (await stillsafe.tool('npm:server-00')).decision === 'do_not_connect');
    await stillsafe.kill();
    await Promise.all([receiver.up(), mailbox.up()]);
    await stillsafe.restart();
    await list.settled(2);
    await osv.withdraw('MAL-2026-1');
    await list.settled(3);
    await world.drain('npm:server-49');

    expect(await list.types()).toEqual(['watch.started', 'advisory.published', 'advisory.withdrawn']);
    const [, listed, retracted, ...more] = list.alerts();
    const path = ['middle@1.0.0', 'deep@1.0.0'];
    expect(more).toEqual([]);
    expect(listed?.data.tools).toMatchObject(
      tools.map((tool) => ({ tool, decision: 'do_not_connect', previous_decision: 'safe', dependency_path: path })),
    );
    expect(retracted?.data.tools).toMatchObject(
      tools.map((tool) => ({ tool, decision: 'safe', advisories: ['MAL-2026-1'] })),
    );
    const slack = receiver.accepted('/fleet-slack').map(({ body }) => body);
    const mail = mailbox.of('fleet@team.test');
    for (const messages of [slack, mail.map(({ text }) => text), mail.map(({ html }) => html)]) {
      expect(messages).toEqual([
        expect.stringContaining('Now watching 50 tools'),
        expect.stringContaining('MAL-2026-1 affects 50 tools'),
        expect.stringContaining('MAL-2026-1 was withdrawn for 50 tools'),
      ]);
      expect(tools.filter((tool) => !String(messages[1]).includes(tool))).toEqual([]);
    }
  });

  it('lets the recipient of a mail unsubscribe without a token', async () => {
    const { stillsafe, mailbox } = world;
    const list = await world.watch('leaving', [], { channels: [{ type: 'email', to: 'leaving@team.test' }] });
    await stillsafe.api('POST', `${list.path}/channels/${list.channels[1].id}/test`);
    const mail = await eventually(() => mailbox.of('leaving@team.test')[0] ?? null);
    const link = /Unsubscribe: https:\/\/stillsafe\.test(\S+)/.exec(mail.text!)![1]!;
    const enabled = async () => (await stillsafe.get(list.path)).channels[1].enabled;

    expect(mail.headerLines.find(({ key }) => key === 'list-unsubscribe')?.line).toContain(link);
    expect((await stillsafe.api('GET', link, undefined, null)).body).toContain('<form method="post">');
    expect((await stillsafe.api('POST', `${link.slice(0, -4)}AAAA`, undefined, null)).status).toBe(404);
    expect(await enabled()).toBe(true);
    expect((await stillsafe.api('POST', link, undefined, null)).status).toBe(200);
    expect(await enabled()).toBe(false);
  });

  it('rebuilds to the same alerts, sends none again, and delivers in order what was waiting', async () => {
    const { npm, receiver, stillsafe } = world;
    npm.publish({ name: 'queued', version: '1.0.0' });
    receiver.script('/queued', { status: 503, headers: { 'retry-after': '86400' } });
    const list = await world.watch('queued', ['npm:queued']);
    npm.publish({ name: 'queued', version: '1.0.1', manifest: INSTALL_HOOK });
    await eventually(
      async () => (await list.raised()).map(({ state }: { state: string }) => state).join() === 'retrying,pending',
    );
    const others = async () =>
      (await stillsafe.get('/v1/alerts')).items.filter(
        ({ data }: { data: { watchlist: { name: string } } }) => !/^(queued|barrier)/.test(data.watchlist.name),
      );
    const [before, sent] = [await others(), receiver.accepted('/fleet').length];

    await stillsafe.kill();
    expect((await stillsafe.run(['rebuild'])).status).toBe(0);
    await stillsafe.restart();
    await list.settled(2);
    await world.drain('npm:queued');

    expect(list.alerts().map(({ type }) => type)).toEqual(['watch.started', 'tool.drifted']);
    const [refused, accepted] = receiver.requests.filter(({ path }) => path === '/queued');
    expect(accepted?.headers['webhook-id']).toBe(refused?.headers['webhook-id']);
    expect(await others()).toEqual(before);
    expect(receiver.accepted('/fleet')).toHaveLength(sent);
  });
});
