// `npm run bench -- [NAME…]`: runs the benchmarks beside this file, one after another.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { fileURLToPath } from 'node:url';
import setUp from '../cluster/setup.js';

const folder = fileURLToPath(new URL('.', import.meta.url));
const known = readdirSync(folder).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = chosen.filter((name) => !known.includes(name));
if (unknown.length > 0) throw new Error(`No benchmark is named ${unknown.join(', ')}. There are: ${known.join(', ')}.`);

setUp();
console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
for (const name of chosen) {
  console.log(`\n== ${name}`);
  const { status, signal } = spawnSync(process.execPath, ['--import=tsx', `${folder}${name}.bench.ts`], {
    stdio: 'inherit',
  });
  if (status === 0) continue;
  console.log(`It failed, with ${signal ?? `status ${status}`}.`);
  process.exitCode = 1;
}
