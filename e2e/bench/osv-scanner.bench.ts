// Bringing 1,000 verdicts up to date after one new advisory, against running osv-scanner offline on the same trees.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import type { Finding } from '../../contracts/finding.js';
import { eventually } from '../harness/eventually.js';
import { scratch, sharedLines } from '../harness/paths.js';
import { advisory, OsvBucket } from '../loopback/osv-bucket.js';
import { Fleet, PATIENCE_MS, syntheticTree, toolName } from './fleet.js';
import type { Tree } from './fleet.js';

const TOOLS = 1000;
const RUNS = 3;
const tools = Array.from({ length: TOOLS }, (_, n) => n);

/** Real package versions on both sides of real advisories' bounds. */
const REAL = sharedLines('osv/expected.jsonl').flatMap((line) => {
  const [, name, version] = /^npm:(.+)@(.+)$/.exec(JSON.parse(line).target) ?? [];
  return name && version ? [{ name, version }] : [];
});
const treeOf = (n: number): Tree => [...syntheticTree(n), REAL[n % REAL.length]!];
const median = (times: number[]) => times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)]!;

const folder = scratch('lockfiles');
for (const n of tools) {
  const packages = Object.fromEntries(treeOf(n).map(({ name, version }) => [`node_modules/${name}`, { version }]));
  mkdirSync(join(folder, 'trees', String(n)), { recursive: true });
  writeFileSync(
    join(folder, 'trees', String(n), 'package-lock.json'),
    JSON.stringify({ lockfileVersion: 3, packages }),
  );
}

/** How long it took, and the ids that it found in each tree. */
async function runOsvScanner(osv: OsvBucket) {
  for (const cache of ['osv-scanner', 'osv-scalibr'])
    cpSync(join(osv.path, 'npm/all.zip'), join(folder, cache, 'npm/all.zip'));
  const args = ['scan', 'source', '--offline', '--recursive', '--no-ignore', '--format=json', join(folder, 'trees')];
  const options = { env: { ...process.env, OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY: folder }, maxBuffer: 1 << 30 };
  const started = performance.now();
  const output = await new Promise<string>((resolve, reject) => {
    // It exits with 1 when it finds something.
    execFile('osv-scanner', args, options, (error, stdout) =>
      error && error.code !== 1 ? reject(error) : resolve(stdout),
    );
  });
  const time = performance.now() - started;
  const found = tools.map((): string[] => []);
  for (const { source, packages } of JSON.parse(output).results) {
    for (const { vulnerabilities } of packages) {
      found[Number(source.path.split('/').at(-2))]!.push(...vulnerabilities.map(({ id }: { id: string }) => id));
    }
  }
  return { time, found };
}

const osv = await OsvBucket.start();
await osv.publish(...sharedLines('osv/npm.jsonl.gz').map((line) => JSON.parse(line)));
const fleet = await Fleet.start('embedded', osv);
try {
  await fleet.withDatabase(async (db) => {
    await fleet.add(db, 0, TOOLS, treeOf);
    // The copies have not met the real records. Marked so, they are matched when the server starts.
    await db.run('update osv_sync.answers set checked = false');
  });
  const { found: known } = await runOsvScanner(osv);
  const findingsOf = async (n: number): Promise<Finding[]> =>
    (await fleet.stillsafe.tool(`npm:${toolName(n)}`)).findings;
  for (const n of tools.filter((each) => known[each]!.length > 0))
    await eventually(async () => (await findingsOf(n)).length > 0, PATIENCE_MS);

  const ours: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    ours.push(await fleet.timeAlert(advisory(`MAL-BENCH-${run}`, `ten-${run}`, ['1.0.0']), 10));
  }
  const { time: theirs, found } = await runOsvScanner(osv);

  let differing = 0;
  for (const n of tools) {
    const findings = await findingsOf(n);
    const ids = findings.flatMap(({ rule, aliases = [] }) => [rule, ...aliases]);
    if (found[n]!.every((id) => ids.includes(id)) && findings.every(({ rule }) => found[n]!.includes(rule))) continue;
    differing++;
    console.log(`${toolName(n)}: osv-scanner found ${found[n]!.join()}, Stillsafe ${ids.join()}`);
  }
  console.log(`Stillsafe ${median(ours)} ms (median of ${RUNS}), osv-scanner ${Math.round(theirs)} ms`);
  console.log(`${(theirs / median(ours)).toFixed(1)} times as fast (load ${loadavg()[0]!.toFixed(1)})`);
  console.log(`${found.flat().length} matches, ${differing} of ${TOOLS} trees differ`);
  if (differing > 0) process.exitCode = 1;
} finally {
  await fleet.stop();
}
