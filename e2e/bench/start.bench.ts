// The embedded server's time to ready and its idle memory, with the default schedules.
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { scratch } from '../harness/paths.js';
import { ServerProcess } from '../harness/stillsafe.js';

const env = { STILLSAFE_DATA_DIR: scratch('data'), STILLSAFE_POLL_CRON: '', STILLSAFE_OSV_CRON: '' };

async function boot(idleSeconds: number) {
  const started = performance.now();
  const server = new ServerProcess([], env);
  await fetch(`${await server.ready()}/readyz`);
  const seconds = (performance.now() - started) / 1000;
  await setTimeout(idleSeconds * 1000);
  const kilobytes = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))![1]);
  await server.kill('SIGTERM');
  return { seconds, megabytes: Math.round(kilobytes / 1024) };
}

const first = await boot(20);
console.log(`first boot: ready in ${first.seconds.toFixed(1)} s, ${first.megabytes} MB after 20 s idle`);
const times = [];
for (let run = 0; run < 5; run++) times.push((await boot(0)).seconds);
console.log(`later boots: ready in ${times.sort((a, b) => a - b)[2]!.toFixed(1)} s (median of 5)`);
console.log(`later boots: ${(await boot(20)).megabytes} MB after 20 s idle`);
