// Verdicts a minute with one and with two static-scanner replicas, on Postgres and Kafka, and where the CPU went.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { SERVICES } from '../../contracts/primitives.js';
import { ServerProcess, Stillsafe } from '../harness/stillsafe.js';
import { NpmRegistry } from '../../infra/loopback/npm-registry.js';
import { Receiver } from '../loopback/receiver.js';
import { eventually } from '../harness/eventually.js';
import { cpuSeconds, familyOf } from './process-usage.js';

const PACKAGES = 24;
const FILES = 30;

const [npm, receiver] = await Promise.all([NpmRegistry.start(), Receiver.start()]);
let published = 0;

/** About 200 kB of code that no other package shares, so that no scan is reused. */
function publish() {
  const name = `replica-${published++}`;
  const reader = (file: number, index: number) =>
    `exports.read${index} = async (name) => {\n  const text = await fs.promises.readFile(path.join('${name}', '${file}', name));\n` +
    `  return String(text).split('\\n').filter((line) => line.length > ${index});\n};\n`;
  const source = (file: number) =>
    `const fs = require('fs');\nconst path = require('path');\n${Array.from({ length: 36 }, (_, index) => reader(file, index)).join('')}`;
  const files = Object.fromEntries(Array.from({ length: FILES }, (_, file) => [`${file || 'index'}.js`, source(file)]));
  npm.publish({ name, version: '1.0.0', files });
  return `npm:${name}`;
}

const idleSeconds = () => cpus().reduce((total, { times }) => total + times.idle, 0) / 1000;

const others = SERVICES.filter((name) => name !== 'static-scanner').join();
const settings = { STILLSAFE_SOURCES: 'npm', STILLSAFE_NPM_URL: npm.url, STILLSAFE_POLL_CRON: '* * * * *' };
const stillsafe = await Stillsafe.start('kafka', settings, [others]);
const scanners: ServerProcess[] = [];

/** Watches new packages, and times them up to the summary, which waits for every final verdict. */
async function measure(count: number) {
  const targets = Array.from({ length: count }, publish);
  const scanning = () => scanners.reduce((total, { child }) => total + cpuSeconds(child.pid!), 0);
  const [started, idle, scanned, path] = [Date.now(), idleSeconds(), scanning(), `/${published}`];
  const channels = [{ type: 'webhook', url: receiver.url(path) }];
  const { body } = await stillsafe.api('POST', '/v1/watchlists', { name: path, targets, channels });
  await eventually(() => receiver.accepted(path).length > 0, 600_000);
  const seconds = (Date.now() - started) / 1000;
  const [busy, cpu] = [cpus().length - (idleSeconds() - idle) / seconds, scanning() - scanned];
  await stillsafe.api('DELETE', `/v1/watchlists/${body.id}`);
  for (const tool of targets) await stillsafe.tool(tool);
  return { rate: (count * 60) / seconds, busy, scanners: cpu / seconds, each: cpu / count };
}

/** Each replica on a core of its own, as under a pod's CPU limit, or all of them free to use every core. */
function confine(toOneCore: boolean) {
  for (const [index, { child }] of scanners.entries()) {
    const cores = toOneCore ? String(index) : `0-${cpus().length - 1}`;
    for (const pid of familyOf(child.pid!)) execFileSync('taskset', ['-acp', cores, String(pid)]);
  }
}

try {
  const alone = new Map<boolean, number>();
  for (const replicas of [1, 2]) {
    scanners.push(new ServerProcess(['--services', 'static-scanner'], stillsafe.env));
    await scanners.at(-1)!.ready();
    await measure(8);
    for (const confined of [true, false]) {
      confine(confined);
      const { rate, busy, scanners: cores, each } = await measure(PACKAGES);
      if (replicas === 1) alone.set(confined, rate);
      console.log(
        `${replicas} × scanner, ${confined ? 'one core each' : 'unconfined'}: ${rate.toFixed(0)} verdicts a minute ` +
          `(${(rate / alone.get(confined)!).toFixed(2)} times); ${busy.toFixed(2)} of ${cpus().length} cores busy, ` +
          `${cores.toFixed(2)} with scanning, at ${each.toFixed(2)} CPU seconds a package`,
      );
    }
  }
} finally {
  await Promise.all([...scanners.map((scanner) => scanner.kill()), stillsafe.stop()]);
  await Promise.all([npm.close(), receiver.stop()]);
}
