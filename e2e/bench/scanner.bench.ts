// The static scanner on the corpus: CPU time against bare parsing and GuardDog, memory, growth, and false alarms.
// CORPUS names a folder in which to keep the archives. GUARDDOG names its program; without it that baseline is left out.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { unpack } from '../../infra/archive/unpack.js';
import { ROOT, scratch, sharedLines } from '../harness/paths.js';

const corpus = process.env.CORPUS ?? join(tmpdir(), 'stillsafe-corpus');
if (!existsSync(corpus)) {
  mkdirSync(corpus, { recursive: true });
  for (const [surface, name = ''] of sharedLines('corpus.txt').map((line) => line.split(':'))) {
    if (surface === 'npm') execFileSync('npm', ['pack', '--silent', name], { cwd: corpus });
    if (surface === 'pypi')
      execFileSync('pip', ['download', '-q', '--no-deps', '--only-binary=:all:', name.replace('@', '==')], {
        cwd: corpus,
      });
  }
}
const work = scratch('scanner');
const archives = readdirSync(corpus).filter((name) => /\.(?:tgz|whl)$/.test(name));
for (const name of archives) {
  await unpack(
    join(corpus, name),
    name.endsWith('.whl') ? { format: 'zip', strip: 0 } : { format: 'tar', strip: 1 },
    join(work, name),
  );
}
const folders = archives.map((name) => join(work, name));

function measure(mode: 'parse' | 'scan', paths: string[]): { seconds: number; megabytes: number; alarms: string[] } {
  const flags = ['--max-semi-space-size=32', '--stack-size=4000'];
  return JSON.parse(
    execFileSync(process.execPath, [...flags, join(ROOT, 'e2e/bench/scanner-run.mjs'), mode, ...paths]).toString(),
  );
}

/** It refreshes lists from the internet as it starts, so it runs with no network. */
function guardDog(program: string, folder: string): { seconds: number; label: string; threats: string[] } {
  const args = [program, folder.endsWith('.whl') ? 'pypi' : 'npm', 'scan', folder, '--output-format=json'];
  const { stdout } = spawnSync('bash', ['-c', 'unshare --net --map-current-user "$@"; echo; times', '-', ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  const [report = '', , children = ''] = stdout.trim().split(/\n+/).slice(-3);
  const seconds = [...children.matchAll(/(\d+)m([\d.]+)s/g)].reduce(
    (sum, [, minutes, rest]) => sum + Number(minutes) * 60 + Number(rest),
    0,
  );
  const { results, risk_score: risk } = JSON.parse(report);
  return {
    seconds,
    label: risk.label,
    threats: Object.keys(results).filter((rule) => rule.startsWith('threat') && Array.isArray(results[rule])),
  };
}

const parse = measure('parse', folders);
const scan = measure('scan', folders);
console.log(`${folders.length} packages, load ${loadavg()[0]?.toFixed(1)}; times are CPU seconds`);
console.log(
  `parse and walk ${parse.seconds.toFixed(1)} s; scan ${scan.seconds.toFixed(1)} s (${(scan.seconds / parse.seconds).toFixed(2)} times); peak ${scan.megabytes} MB`,
);
console.log(`high or critical: ${scan.alarms.join('; ') || 'none'}`);

const sample = folders.filter((folder) => /mcp-remote|requests/.test(folder));
const [once, tenfold] = [1, 10].map((copies) => {
  const folder = join(work, `times-${copies}`);
  for (let copy = 0; copy < copies; copy++)
    sample.forEach((from, index) => cpSync(from, join(folder, `${copy}-${index}`), { recursive: true }));
  return measure('scan', [folder]);
});
console.log(
  `one package ${once?.seconds.toFixed(1)} s; ten times its size ${tenfold?.seconds.toFixed(1)} s, ${tenfold?.megabytes} MB`,
);

const { GUARDDOG } = process.env;
if (GUARDDOG) {
  const startUp = guardDog(GUARDDOG, scratch('empty')).seconds;
  const runs = folders.map((folder) => guardDog(GUARDDOG, folder));
  const seconds = runs.reduce((sum, run) => sum + run.seconds, 0);
  const net = seconds - startUp * runs.length;
  console.log(
    `GuardDog ${seconds.toFixed(1)} s (${(seconds / scan.seconds).toFixed(1)} times the scan); ${net.toFixed(1)} s less its start-ups`,
  );
  runs.forEach(
    ({ label, threats }, index) =>
      threats.length > 0 && console.log(`  ${archives[index]}: ${label}; ${threats.join(', ')}`),
  );
}
rmSync(work, { recursive: true });
