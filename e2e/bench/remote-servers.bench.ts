import { loadavg } from 'node:os';
import { eventually } from '../harness/eventually.js';
import { Stillsafe } from '../harness/stillsafe.js';
import { McpHost, readOnlyTool } from '../loopback/mcp-server.js';

const SERVERS = 1000;
const HANGING = 50;
const TOOLS = 10;

/** Each server has its own port and its own tools, so that neither connections nor scans are shared. */
async function startServer(index: number) {
  const host = await new McpHost().start();
  const tools = Array.from({ length: TOOLS }, (_, n) => readOnlyTool(`get_${index}_${n}`, `Returns reading ${n}.`));
  const hangs = index % (SERVERS / HANGING) === 0;
  return { host, target: host.serve('bench', { tools, intercept: () => hangs }).target };
}

const servers = await Promise.all(Array.from({ length: SERVERS }, (_, index) => startServer(index)));
const bus = process.argv.includes('kafka') ? 'kafka' : 'embedded';
const stillsafe = await Stillsafe.start(bus, { STILLSAFE_POLL_CRON: '0 0 1 1 *' });
try {
  const started = performance.now();
  const seconds = () => ((performance.now() - started) / 1000).toFixed(1);
  const targets = servers.map(({ target }) => target);
  await stillsafe.api('POST', '/v1/watchlists', { name: 'bench', targets, channels: [] });

  const coverage = await eventually(async () => {
    const counts = await stillsafe.get('/v1/coverage');
    return counts.servers === SERVERS && counts;
  }, 600_000);
  const probed = seconds();
  for (const target of targets.filter((_, index) => index % (SERVERS / HANGING) !== 0).slice(-100)) {
    await eventually(() => stillsafe.tool(target), 600_000);
  }
  console.log(`${SERVERS} servers on the ${bus} bus, ${HANGING} of them hanging (load ${loadavg()[0]?.toFixed(1)})`);
  console.log(`every probe recorded: ${probed} s, with ${coverage.healthy_and_fresh} healthy`);
  console.log(`the last hundred verdicts signed: ${seconds()} s`);
} finally {
  await stillsafe.stop();
  await Promise.all(servers.map(({ host }) => host.close()));
}
