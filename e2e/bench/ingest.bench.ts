import { loadavg } from 'node:os';
import { readRelease } from '../../services/ingest/surfaces/npm/surface.js';
import { startSurface } from '../../services/ingest/ingest.fixture.js';
import { NpmRegistry } from '../../infra/loopback/npm-registry.js';

const RUNS = 20;

const npm = await NpmRegistry.start();
const surface = await startSurface(readRelease, { STILLSAFE_SOURCES: 'npm', STILLSAFE_NPM_URL: npm.url });

async function median(targets: string[]) {
  const times: number[] = [];
  for (const target of targets) {
    const started = performance.now();
    await surface.read(target);
    times.push(performance.now() - started);
  }
  return Math.round(times.sort((a, b) => a - b)[times.length >> 1]!);
}

for (const size of [0, 5, 100]) {
  const targets = Array.from({ length: RUNS }, (_, run) => {
    const names = Array.from({ length: size }, (_, index) => `dependency-${size}-${run}-${index}`);
    for (const name of names) npm.publish({ name, version: '1.0.0', publishedAt: new Date(0) });
    const dependencies = Object.fromEntries(names.map((name) => [name, '^1']));
    npm.publish({ name: `tool-${size}-${run}`, version: '1.0.0', manifest: { dependencies } });
    return `npm:tool-${size}-${run}`;
  });
  console.log(`${size} dependencies: first ingest ${await median(targets)} ms, again ${await median(targets)} ms`);
}
console.log(`Medians of ${RUNS}, at load ${loadavg()[0]!.toFixed(1)}`);
await Promise.all([surface.stop(), npm.close()]);
