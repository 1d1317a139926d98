import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { readSettings } from '../infra/config/settings.js';
import { openDatabase } from '../infra/database/open.js';
import { eventually, onEitherBus } from './harness/index.js';
import { advisory } from './loopback/osv-bucket.js';
import { PypiIndex } from './loopback/pypi-index.js';
import { INSTALL_HOOK, WatchingWorld } from './watching-world.fixture.js';

onEitherBus('noticing releases', (bus) => {
  let world: WatchingWorld;
  let pypi: PypiIndex;

  beforeAll(async () => {
    pypi = await PypiIndex.start();
    world = await WatchingWorld.start(bus, { STILLSAFE_SOURCES: 'npm,pypi,osv,changes', STILLSAFE_PYPI_URL: pypi.url });
  });

  afterAll(() => Promise.all([pypi.close(), world?.stop()]));

  const needing = (dependencies: Record<string, string>) => ({ manifest: { dependencies } });
  const reaches = (tool: string, version: string) =>
    eventually(async () => (await world.stillsafe.tool(tool)).version === version);
  const feedReads = () => world.npm.requests.filter(({ path }) => path.endsWith('_changes')).length;
  const polls = (count: number, from = feedReads()) => eventually(() => feedReads() >= from + count);

  test('a bad transitive release makes one alert, and exposure keeps its window once it is replaced', async () => {
    const { npm, osv, stillsafe } = world;
    npm.publish({ name: 'http-client', version: '1.14.0' });
    for (const name of ['mailer', 'pager'])
      npm.publish({ name, version: '1.0.0', ...needing({ 'http-client': '^1.0.0' }) });
    const list = await world.watch('transitive', ['npm:mailer', 'npm:pager']);

    const published = Date.now();
    npm.publish({ name: 'plain-crypto', version: '4.2.1', manifest: INSTALL_HOOK });
    npm.publish({ name: 'http-client', version: '1.14.1', ...needing({ 'plain-crypto': '^4.0.0' }) });
    const { data } = await list.alert('tool.drifted');
    const affected = {
      version: '1.0.0',
      decision: 'review',
      dependency_path: ['http-client@1.14.1', 'plain-crypto@4.2.1'],
    };
    expect(data).toMatchObject({
      cause: { kind: 'dependency', subject: 'http-client@1.14.1' },
      tools: [affected, affected],
    });

    const replaced = Date.now();
    npm.publish({ name: 'http-client', version: '1.14.2' });
    for (const tool of ['npm:mailer', 'npm:pager'])
      await eventually(async () => (await stillsafe.tool(tool)).decision === 'safe');
    const mended = Date.now();
    await osv.publish(advisory('MAL-2026-1', 'plain-crypto', ['4.2.1'], { aliases: ['GHSA-aaaa-bbbb-cccc'] }));

    const { items } = await eventually(() => stillsafe.get('/v1/exposure?advisory=ghsa-aaaa-bbbb-cccc'));
    expect(items).toMatchObject([
      { tool: 'npm:mailer', path: affected.dependency_path, verdicts: [{ decision: 'review' }] },
      { tool: 'npm:pager' },
    ]);
    const times = [published, Date.parse(items[0].from), replaced, Date.parse(items[0].to), mended];
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect((await stillsafe.run(['exposure', 'npm:plain-crypto@4.2.1', '--json'])).json().items).toEqual(items);
    expect((await stillsafe.get('/v1/exposure?package=npm:http-client@1.14.2&limit=1')).items).toMatchObject([
      { to: null },
    ]);
    expect(list.alerts('tool.drifted')).toHaveLength(1);

    const outsider = await stillsafe.api('POST', '/v1/tokens', { name: 'outsider', scope: 'read', team: 'others' });
    const theirs = await stillsafe.api('GET', '/v1/exposure?advisory=MAL-2026-1', undefined, outsider.body.token);
    expect(theirs.body.items).toEqual([]);
  });

  test('under a feed only what it names is fetched, and a malformed page loses nothing', async () => {
    const { npm } = world;
    npm.publish({ name: 'still', version: '1.0.0' });
    await polls(2);
    await world.watch('feed', ['npm:still']);
    await polls(3);
    const fetches = () => npm.requests.filter(({ path }) => path === '/still');
    const quiet = fetches().length;
    await polls(2);
    expect(fetches()).toHaveLength(quiet);

    npm.serve('/registry/_changes', '{"results": [');
    await eventually(() => fetches().at(-1)?.status === 304 && fetches().length > quiet);
    npm.publish({ name: 'still', version: '1.0.1' });
    await reaches('npm:still', '1.0.1');
    npm.deprecate('still', '1.0.1', 'Use something else.');
    await eventually(async () => (await world.stillsafe.tool('npm:still')).decision === 'review');
  });

  test('a PyPI release is noticed by its serial', async () => {
    await pypi.publish({ name: 'Py_Tool', version: '1.0' });
    await world.watch('python', ['pypi:py-tool']);
    await eventually(() => pypi.requests.filter(({ body }) => body.includes('since_serial')).length > 2);
    await pypi.publish({ name: 'Py_Tool', version: '1.1' });
    await reaches('pypi:py-tool', '1.1');
    expect(pypi.requests.filter(({ body }) => body.includes('last_serial'))).toHaveLength(1);
  });

  test('an upgrade with new detection rules checks stored tools again, and raises nothing if they pass', async () => {
    const { npm, stillsafe } = world;
    npm.publish({ name: 'stored', version: '1.0.0' });
    const list = await world.watch('upgrade', ['npm:stored']);
    const { checked_at } = await stillsafe.tool('npm:stored');

    await stillsafe.kill();
    const store = await openDatabase(readSettings(stillsafe.env));
    await store.db.run('update cache.detection set version = version - 1').finally(() => store.close());
    await stillsafe.restart();

    await eventually(async () => (await stillsafe.tool('npm:stored')).checked_at > checked_at);
    await world.drain('npm:stored');
    expect(await list.types()).toEqual(['watch.started']);
  });

  test('after downtime it checks a release that came and went, and re-runs what is due', async () => {
    const { npm, stillsafe } = world;
    for (const name of ['brief', 'idle']) npm.publish({ name, version: '1.0.0' });
    const list = await world.watch('downtime', ['npm:brief', 'npm:idle']);
    const { checked_at } = await stillsafe.tool('npm:idle');

    await stillsafe.kill();
    npm.publish({ name: 'brief', version: '1.0.1', manifest: INSTALL_HOOK });
    npm.publish({ name: 'brief', version: '1.0.2' });
    await stillsafe.restart({ STILLSAFE_RECHECK_HOURS: '0.002' });

    expect((await list.alert('tool.drifted')).data.tools).toMatchObject([{ tool: 'npm:brief', version: '1.0.1' }]);
    await reaches('npm:brief', '1.0.2');
    await eventually(async () => (await stillsafe.tool('npm:idle')).checked_at > checked_at);
    expect((await stillsafe.tool('npm:idle', '/history')).items).toHaveLength(1);
  });
});
