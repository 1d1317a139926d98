// Times cold checks of real servers, from the request to the final verdict, and saves each verdict. It needs the real
// registries, or a cache of them named by STILLSAFE_NPM_URL and STILLSAFE_PYPI_URL. Arguments narrow it to the targets
// that contain them.
//
//   --lines odd|even|all  which lines of wide-servers.txt (even)
//   --beside FOLDER       another built checkout, which checks each server in turn with this one
//   --fresh               a new data folder for every check, so that no dependency is shared between servers
//   --out FOLDER          where the verdicts go
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { median } from 'd3-array';
import type { BehavioralObservation } from '../../contracts/evidence/observation.js';
import type { Verdict } from '../../contracts/verdict.js';
import { eventually } from '../harness/eventually.js';
import { ROOT, scratch, sharedLines } from '../harness/paths.js';
import { TOKEN } from '../harness/stillsafe.js';
import { startRegistryCache } from './registry-cache.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    lines: { type: 'string', default: 'even' },
    beside: { type: 'string' },
    fresh: { type: 'boolean', default: false },
    out: { type: 'string', default: scratch('wide') },
  },
});
const parities = new Map([
  ['odd', [1]],
  ['even', [0]],
  ['all', [0, 1]],
]).get(options.lines);
if (!parities) throw new Error('--lines takes odd, even or all.');
const targets = sharedLines('wide-servers.txt')
  .filter((_, index) => parities.includes((index + 1) % 2))
  .filter((target) => positionals.length === 0 || positionals.some((part) => target.includes(part)));

const cacheFolder = process.env.STILLSAFE_NPM_URL && process.env.STILLSAFE_PYPI_URL ? undefined : scratch('registries');
const settings = {
  ...process.env,
  ...(cacheFolder && (await startRegistryCache(cacheFolder))),
  STILLSAFE_SOURCES: 'npm,pypi',
  STILLSAFE_ALLOW_HOSTS: '127.0.0.1',
  STILLSAFE_PORT: '0',
  STILLSAFE_TOKEN: TOKEN,
  STILLSAFE_RATE_LIMIT: '0',
};

interface Result {
  target: string;
  seconds: number;
  /** When every dependency had been scanned, and when the sandbox had finished. The two run side by side. */
  treeSeconds: number;
  sandboxSeconds: number;
  verdict: Verdict | null;
  observation?: BehavioralObservation;
  error: { message: string } | null;
}

/** A checkout's server, with an empty data folder. */
async function serve(root: string) {
  const data = scratch('data');
  const child = spawn(process.execPath, [join(root, 'dist/services/main.js'), 'serve'], {
    env: { ...settings, STILLSAFE_DATA_DIR: data },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await eventually(() => /is running at \S+\s/.test(output));
  const url = /is running at (\S+)/.exec(output)?.[1];
  const api = async (path: string, body?: object) => {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${TOKEN}` };
    return (await fetch(url + path, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })).json();
  };
  return {
    async check(target: string): Promise<Result> {
      const began = performance.now();
      const { id } = await api('/v1/checks', { target });
      let [treeSeconds, sandboxSeconds] = [Infinity, Infinity];
      for (; ; await setTimeout(100)) {
        const { stage, verdict, error } = await api(`/v1/checks/${id}`);
        const seconds = (performance.now() - began) / 1000;
        const over = ['done', 'failed'].includes(stage);
        if (over || (verdict && !verdict.coverage.dependencies.pending)) treeSeconds = Math.min(treeSeconds, seconds);
        if (over || (verdict && verdict.sandbox.status !== 'running'))
          sandboxSeconds = Math.min(sandboxSeconds, seconds);
        if (!over) continue;
        const bundle =
          verdict && (await api(`/v1/tools/${encodeURIComponent(verdict.tool)}/bundle?version=${verdict.version}`));
        return {
          target,
          seconds,
          treeSeconds,
          sandboxSeconds,
          verdict,
          observation: bundle?.evidence.observation,
          error,
        };
      }
    },
    async stop() {
      child.kill('SIGKILL');
      await once(child, 'exit');
      rmSync(data, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

function report(name: string, result: Result) {
  const { target, seconds, verdict, error } = result;
  mkdirSync(join(options.out, name), { recursive: true });
  writeFileSync(join(options.out, name, `${target.replace(/[/:]/g, '_')}.json`), JSON.stringify(result, null, 2));
  const { status, detail } = verdict?.sandbox ?? {};
  const parts = `(dependencies ${result.treeSeconds.toFixed(1)}, sandbox ${result.sandboxSeconds.toFixed(1)})`;
  console.log(
    name,
    target,
    `${seconds.toFixed(1)} s`,
    parts,
    verdict?.decision ?? error?.message,
    status,
    detail ?? '',
  );
  for (const { severity, message } of verdict?.findings ?? []) {
    if (['critical', 'high'].includes(severity)) console.log(`  ${severity}: ${message}`);
  }
}

const medianOf = (results: Result[]) => median(results, ({ seconds }) => seconds) ?? Number.NaN;
const isExercised = ({ verdict }: Result) => verdict?.sandbox.status === 'exercised';

if (cacheFolder) {
  console.log('Filling the cache of the registries, so that no timed check waits for them.');
  const server = await serve(ROOT);
  for (const target of targets) await server.check(target);
  await server.stop();
}

const checkouts = await Promise.all(
  Object.entries({ this: ROOT, ...(options.beside && { other: resolve(options.beside) }) }).map(
    async ([name, root]) => ({
      name,
      root,
      server: await serve(root),
      results: [] as Result[],
    }),
  ),
);
try {
  for (const [index, target] of targets.entries()) {
    for (const checkout of index % 2 === 0 ? checkouts : checkouts.toReversed()) {
      if (options.fresh && index > 0) {
        await checkout.server.stop();
        checkout.server = await serve(checkout.root);
      }
      const result = await checkout.server.check(target);
      checkout.results.push(result);
      report(checkout.name, result);
    }
  }
} finally {
  for (const { server } of checkouts) await server.stop();
  if (cacheFolder) rmSync(cacheFolder, { recursive: true });
}

for (const { name, results } of checkouts) {
  const count = (test: (verdict: Verdict) => boolean) =>
    results.filter(({ verdict }) => verdict && test(verdict)).length;
  const medianOn = (surface: string) => medianOf(results.filter(({ target }) => target.startsWith(surface))).toFixed(1);
  console.log(
    `\n${name}: ${results.filter(isExercised).length} of ${results.length} exercised,`,
    `${count(({ sandbox }) => sandbox.cause === 'broken_package')} broken on a clean install,`,
    `${count(({ decision }) => decision === 'review')} review,`,
    `${count(({ decision }) => decision === 'do_not_connect')} do_not_connect;`,
    `median ${medianOf(results).toFixed(1)} s (npm ${medianOn('npm')}, PyPI ${medianOn('pypi')});`,
    `dependencies scanned by ${median(results, (one) => one.treeSeconds)?.toFixed(1)} s,`,
    `the sandbox done by ${median(results, (one) => one.sandboxSeconds)?.toFixed(1)} s`,
  );
}
const [ours, theirs] = checkouts.map(({ results }) => results);
if (ours && theirs) {
  const both = (_: Result, index: number) => isExercised(ours[index]!) && isExercised(theirs[index]!);
  const gain = medianOf(theirs.filter(both)) / medianOf(ours.filter(both));
  console.log(`This is ${(medianOf(theirs) / medianOf(ours)).toFixed(2)} times as fast at the median,`);
  console.log(`and ${gain.toFixed(2)} times on the ${ours.filter(both).length} that both exercised.`);
  const unprobed = median(ours, ({ seconds, observation }) => seconds - (observation?.timing?.probes_ms ?? 0) / 1000);
  console.log(`Less its probes, which 0.1.0 does not make, it is ${(medianOf(theirs) / unprobed!).toFixed(2)} times.`);
}
console.log(`The verdicts are in ${options.out}.`);
