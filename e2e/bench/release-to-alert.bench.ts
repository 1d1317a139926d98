// The embedded server's time from noticing a small package's release to delivering its alert.
import { eventually } from '../harness/eventually.js';
import { INSTALL_HOOK, WatchingWorld } from '../watching-world.fixture.js';

const ROUNDS = 7;
const world = await WatchingWorld.start('embedded');
try {
  const names = Array.from({ length: ROUNDS }, (_, round) => `small-${round}`);
  for (const name of names) world.npm.publish({ name, version: '1.0.0' });
  const list = await world.watch(
    'bench',
    names.map((name) => `npm:${name}`),
  );
  const times: number[] = [];
  for (const [round, name] of names.entries()) {
    const seen = world.npm.requests.length;
    world.npm.publish({ name, version: '1.0.1', manifest: INSTALL_HOOK });
    // Noticed: the first time that the registry serves the changed package.
    const served = () =>
      world.npm.requests.slice(seen).some(({ path, status }) => path === `/${name}` && status === 200);
    while (!served()) await new Promise((resolve) => setTimeout(resolve, 2));
    const noticed = Date.now();
    await eventually(() => list.alerts('tool.drifted').length > round);
    times.push(world.receiver.accepted('/bench').at(-1)!.at - noticed);
  }
  times.sort((a, b) => a - b);
  console.log(
    `noticed release to delivered alert: median ${times[ROUNDS >> 1]} ms, worst ${times.at(-1)} ms of ${ROUNDS}`,
  );
} finally {
  await world.stop();
}
