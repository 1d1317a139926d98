import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { gistOf } from '../domain/causes.js';
import { LIMITS } from '../domain/limits.js';
import { RunReport } from '../job.js';
import type { Confinement, RunJob, RunnerMessage } from '../job.js';

/** The runner is always the built one, even when a test runs this file from source. */
const RUNNER = fileURLToPath(
  new URL(`../../../${import.meta.url.endsWith('.ts') ? 'dist/' : ''}services/sandbox/runner/main.js`, import.meta.url),
);
const NAMESPACES = ['--net', '--pid', '--ipc', '--fork', '--kill-child', '--mount-proc'];
/** The runner keeps its own time. This is for when it cannot. */
const LONGEST_MS = LIMITS.runMs + 2 * LIMITS.installMs + LIMITS.compileMs + 30_000;
/** How long a runner that is told to end has to do so. */
const ENDING_MS = 15_000;

type Launcher = Pick<Confinement, 'asRoot' | 'searchPath'>;

/** A runner's process, with no uplink and nothing of this process's environment. It waits for its job. */
class Runner {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<[printed: string, complaint: string, unknown]>;

  constructor({ asRoot, searchPath }: Launcher) {
    const user = asRoot ? [] : ['--user', '--map-root-user'];
    this.child = spawn('unshare', [...user, ...NAMESPACES, process.execPath, RUNNER], {
      env: { PATH: searchPath, GIT_CONFIG_NOSYSTEM: '1' },
      cwd: '/',
    });
    this.child.stdin.on('error', () => undefined);
    this.ended = Promise.all([text(this.child.stdout), text(this.child.stderr), once(this.child, 'close')]);
    this.ended.catch(() => undefined);
  }

  /** Its input stays open: the runner ends when that closes, so it never outlives this process. */
  tell(message: RunnerMessage): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async run(job: RunJob): Promise<string> {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), LONGEST_MS);
    this.tell({ job });
    const [printed, complaint] = await this.ended.finally(() => clearTimeout(timer));
    if (this.child.exitCode === 0) return printed;
    throw new Error(this.child.killed ? 'the runner ran out of time' : gistOf(complaint));
  }

  /** `unshare` outlives all that the runner started only if it is left to wait, so killing it is the last resort. */
  async end(): Promise<void> {
    const timer = setTimeout(() => this.child.kill('SIGKILL'), ENDING_MS);
    this.child.stdin.end();
    await this.ended.catch(() => undefined);
    clearTimeout(timer);
  }
}

/** The runners of one job. They load while the job is still being staged. */
export class Crew {
  private readonly lead: Runner;
  private readonly twin: Runner | undefined;

  constructor(launcher: Launcher, withTwin: boolean) {
    this.lead = new Runner(launcher);
    this.twin = withTwin ? new Runner(launcher) : undefined;
  }

  get size(): number {
    return this.twin ? 2 : 1;
  }

  async run(job: RunJob, suspected?: Promise<RunnerMessage['suspects']>): Promise<RunReport> {
    const { lead, twin } = this;
    void suspected?.then((suspects) => [lead, twin].forEach((runner) => runner?.tell({ suspects })));
    const seed = randomBytes(16).toString('hex');
    // Without the twin's pass, the lead makes its own.
    void twin
      ?.run({ ...job, pairing: { role: 'twin', seed } })
      .catch(() => '')
      .then((twinsPass) => lead.tell({ twinsPass }));
    try {
      return RunReport.parse(JSON.parse(await lead.run({ ...job, pairing: twin && { role: 'lead', seed } })));
    } finally {
      await this.dismiss();
    }
  }

  async dismiss(): Promise<void> {
    await Promise.all([this.lead.end(), this.twin?.end()]);
  }
}

/** Runs a job in a runner of its own. */
export function dispatch(job: RunJob): Promise<RunReport> {
  return new Crew(job.confinement, false).run(job);
}
