// The static scanner on the corpus: CPU time against bare parsing and GuardDog, memory, growth, and false alarms.
// CORPUS names a folder in which to keep the archives. Without `guarddog` on the path, that baseline is left out.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import which from 'which';
import { unpack } from '../../infra/archive/unpack.js';
import { ENGINE_FLAGS } from '../../services/static-scanner/process/scanner-process.js';
import { ROOT, scratch, sharedLines } from '../harness/paths.js';

const ROUNDS = 5;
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

function measure(
  mode: 'parse' | 'scan',
  paths: string[],
  flags = ENGINE_FLAGS,
): { seconds: number; startUp: number; megabytes: number; alarms: string[] } {
  const args = [...flags, join(ROOT, 'e2e/bench/scanner-run.mjs'), mode, ...paths];
  return JSON.parse(execFileSync(process.execPath, args).toString());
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

const GUARDDOG = which.sync('guarddog', { nothrow: true });
const rounds = Array.from({ length: ROUNDS }, () => ({
  parse: measure('parse', folders),
  untunedParse: measure('parse', folders, []),
  scan: measure('scan', folders),
  guardDog: GUARDDOG ? folders.map((folder) => guardDog(GUARDDOG, folder)) : [],
}));
const median = (of: (round: (typeof rounds)[number]) => number) => rounds.map(of).sort((a, b) => a - b)[ROUNDS >> 1]!;
// The engine's flags are chosen for the scanner, so the bare parsers get whichever suits them better.
const parsing = Math.min(
  median(({ parse }) => parse.seconds),
  median(({ untunedParse }) => untunedParse.seconds),
);
const scanning = median(({ scan }) => scan.seconds);
const { scan, guardDog: runs } = rounds[0]!;
console.log(`${folders.length} packages, load ${loadavg()[0]?.toFixed(1)}; CPU seconds, medians of ${ROUNDS} rounds`);
console.log(
  `parse and walk ${parsing.toFixed(1)} s; scan ${scanning.toFixed(1)} s (${(scanning / parsing).toFixed(2)} times, ` +
    `from ${rounds.map((round) => round.scan.seconds.toFixed(1)).join(', ')}); ` +
    `peak ${Math.max(...rounds.map((round) => round.scan.megabytes))} MB`,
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

if (GUARDDOG) {
  const startUp = guardDog(GUARDDOG, scratch('empty')).seconds;
  const seconds = median((round) => round.guardDog.reduce((sum, run) => sum + run.seconds, 0));
  const net = seconds - startUp * runs.length;
  const whole = median(({ scan }) => scan.seconds + scan.startUp);
  console.log(
    `with start-ups: scan ${whole.toFixed(1)} s, GuardDog ${seconds.toFixed(1)} s (${(seconds / whole).toFixed(1)} times); ` +
      `without: GuardDog ${net.toFixed(1)} s (${(net / scanning).toFixed(1)} times)`,
  );
  runs.forEach(
    ({ label, threats }, index) =>
      threats.length > 0 && console.log(`  ${archives[index]}: ${label}; ${threats.join(', ')}`),
  );
}
rmSync(work, { recursive: true });
