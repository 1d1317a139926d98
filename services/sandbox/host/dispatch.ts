import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { gistOf } from '../domain/causes.js';
import { LIMITS } from '../domain/limits.js';
import { RunReport } from '../job.js';
import type { RunJob } from '../job.js';

/** The runner is always the built one, even when a test runs this file from source. */
const RUNNER = fileURLToPath(
  new URL(`../../../${import.meta.url.endsWith('.ts') ? 'dist/' : ''}services/sandbox/runner/main.js`, import.meta.url),
);
const NAMESPACES = ['--net', '--pid', '--ipc', '--fork', '--kill-child', '--mount-proc'];
/** The runner keeps its own time. This is for when it cannot. */
const GRACE_MS = 20_000;

/** Runs a job in a runner of its own, with no uplink and nothing of this process's environment. */
export async function dispatch(job: RunJob): Promise<RunReport> {
  const { asRoot, searchPath } = job.confinement;
  const user = asRoot ? [] : ['--user', '--map-root-user'];
  const runner = spawn('unshare', [...user, ...NAMESPACES, process.execPath, RUNNER], {
    env: { PATH: searchPath, GIT_CONFIG_NOSYSTEM: '1' },
    cwd: '/',
    timeout: LIMITS.runMs + GRACE_MS,
    killSignal: 'SIGKILL',
  });
  // Its input stays open: the runner ends when that closes, so it never outlives this process.
  runner.stdin.on('error', () => undefined).write(`${JSON.stringify(job)}\n`);
  const [report, complaint] = await Promise.all([text(runner.stdout), text(runner.stderr), once(runner, 'close')]);
  if (runner.exitCode !== 0) throw new Error(runner.killed ? 'the runner ran out of time' : gistOf(complaint));
  return RunReport.parse(JSON.parse(report));
}
