// From an advisory being read to its alert being delivered, as the catalog grows.
// Arguments choose the parts: `embedded`, `cluster`, and `large` to grow the cluster to 100,000 tools.
import { loadavg } from 'node:os';
import { SERVICES } from '../../contracts/primitives.js';
import type { Database } from '../../infra/database/database.js';
import { advisory, OsvBucket } from '../loopback/osv-bucket.js';
import { Fleet, syntheticTree } from './fleet.js';

const parts = process.argv.length > 2 ? process.argv.slice(2) : ['embedded', 'cluster', 'large'];
const RUNS = 20;
let published = 0;

/** The first 10,000 tools also share one package. */
const treeOf = (n: number) => [
  ...syntheticTree(n),
  { name: n < 10_000 ? 'everywhere' : 'elsewhere', version: '1.0.0' },
];
const report = (line: string) => console.log(`${line} (load ${loadavg()[0]!.toFixed(1)})`);

async function size(db: Database) {
  return (await db.row<{ size: number }>('select pg_database_size(current_database()) as size'))!.size;
}

async function fill(fleet: Fleet, tools: number) {
  const bytes = await fleet.withDatabase(async (db) => {
    const before = await size(db);
    await fleet.add(db, 0, tools, treeOf);
    return (await size(db)) - before;
  });
  report(`${tools} tools: ${(bytes / tools / 1024).toFixed(1)} KB a tool for its tree, views and indexes`);
}

async function narrow(fleet: Fleet, label: string) {
  const times = [];
  for (let run = 0; run <= RUNS; run++) {
    const n = published++;
    times.push(await fleet.timeAlert(advisory(`MAL-BENCH-${n}`, `ten-${n}`, ['1.0.0']), 10));
  }
  const sorted = times.slice(1).sort((a, b) => a - b);
  report(`${label}, 10 affected: median ${sorted[RUNS / 2]} ms, p95 ${sorted[Math.ceil(RUNS * 0.95) - 1]} ms`);
}

async function wide(fleet: Fleet, label: string, tools: number, names: readonly string[]) {
  const before = fleet.usage();
  const time = await fleet.timeAlert(advisory('MAL-BENCH-WIDE', 'everywhere', ['1.0.0']), tools);
  report(`${label}, ${tools} affected: ${(time / 1000).toFixed(1)} s`);
  for (const [index, { megabytes, seconds }] of fleet.usage().entries()) {
    console.log(
      `  ${names[index]}: peak ${megabytes} MB, ${(seconds - before[index]!.seconds).toFixed(1)} s of processor time`,
    );
  }
}

if (parts.includes('embedded')) {
  const fleet = await Fleet.start('embedded', await OsvBucket.start());
  try {
    await fill(fleet, 1000);
    await narrow(fleet, 'embedded, 1,000 tools');
    await wide(fleet, 'embedded, 1,000 tools', 1000, ['all services']);
  } finally {
    await fleet.stop();
  }
}

if (parts.includes('cluster')) {
  const fleet = await Fleet.start('kafka', await OsvBucket.start(), [...SERVICES]);
  const large = parts.includes('large');
  try {
    await fill(fleet, 10_000);
    await narrow(fleet, 'cluster, 10,000 tools');
    if (large) {
      await fleet.withDatabase((db) => fleet.add(db, 10_000, 100_000, treeOf, { evidence: false }));
      await narrow(fleet, 'cluster, 100,000 tools');
    }
    const before = await fleet.withDatabase(size);
    await wide(fleet, `cluster, ${large ? '100,000' : '10,000'} tools`, 10_000, SERVICES);
    report(`${(((await fleet.withDatabase(size)) - before) / 10_000 / 1024).toFixed(1)} KB for each further verdict`);
  } finally {
    await fleet.stop();
  }
}
