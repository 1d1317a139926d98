import { loadavg } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import { readSettings } from '../../infra/config/settings.js';
import { Outbound } from '../../infra/http/outbound.js';
import { probeServer } from '../../infra/mcp/probe.js';
import { Stillsafe } from '../harness/stillsafe.js';
import { McpHost, readOnlyTool } from '../loopback/mcp-server.js';

const SERVERS = 1000;
const HANGING = 50;
const TOOLS = 10;
const TARGET_SECONDS = 60;
/** As many as the watcher looks at in one go. */
const AT_ONCE = 128;

/** Each server has its own port and its own tools, so that neither connections nor scans are shared. */
async function startServer(index: number) {
  const host = await new McpHost().start();
  const tools = Array.from({ length: TOOLS }, (_, n) => readOnlyTool(`get_${index}_${n}`, `Returns reading ${n}.`));
  const hangs = index % (SERVERS / HANGING) === 0;
  return { host, target: host.serve('bench', { tools, intercept: () => hangs }).target };
}

const secondsSince = (start: number) => Math.round((performance.now() - start) / 100) / 10;

/** The probes alone, which is what each poll of unchanged servers costs. */
async function probeAll(targets: string[]) {
  const outbound = new Outbound(readSettings({ STILLSAFE_ALLOW_HOSTS: '127.0.0.1' }));
  const started = performance.now();
  const probes = await pLimit(AT_ONCE).map(targets, (target) => probeServer(outbound, target.slice(4), null));
  const healthy = probes.filter(({ report }) => report.status === 'healthy').length;
  console.log(`probes alone: ${secondsSince(started)} s, ${healthy} healthy`);
  await outbound.close();
}

/** A first check of each through the whole platform, which scans and signs as it goes. */
async function checkAll(targets: string[]) {
  const bus = process.argv.includes('kafka') ? 'kafka' : 'embedded';
  const stillsafe = await Stillsafe.start(bus, { STILLSAFE_POLL_CRON: '0 0 1 1 *' });
  try {
    const started = performance.now();
    const created = await stillsafe.api('POST', '/v1/watchlists', { name: 'bench', targets, channels: [] });
    if (created.status !== 201) throw new Error(JSON.stringify(created.body));
    let recorded = 0;
    while (recorded < SERVERS && secondsSince(started) < TARGET_SECONDS) {
      await setTimeout(500);
      recorded = (await stillsafe.get('/v1/coverage')).servers;
    }
    console.log(`first checks on the ${bus} bus: ${recorded} probes on record after ${secondsSince(started)} s`);
  } finally {
    await stillsafe.stop();
  }
}

const servers = await Promise.all(Array.from({ length: SERVERS }, (_, index) => startServer(index)));
const targets = servers.map(({ target }) => target);
console.log(`${SERVERS} servers, ${HANGING} of them hanging, at a load of ${loadavg()[0]?.toFixed(1)}`);
try {
  await probeAll(targets);
  await checkAll(targets);
} finally {
  await Promise.all(servers.map(({ host }) => host.close()));
}
