import { setTimeout } from 'node:timers/promises';
import { eventually } from '../harness/eventually.js';
import { ServerProcess } from '../harness/stillsafe.js';
import type { Env } from '../harness/stillsafe.js';

export const RESTART_MS = 500;

/** One `serve` process, started again whenever it ends, as an orchestrator would. */
export class Supervised {
  /** The last words of each process that had been running, and ended without being killed. */
  readonly collapses: string[] = [];
  private current: ServerProcess;
  private pastOutput = '';
  private stopped = false;

  constructor(
    /** A value for `--services`. */
    readonly services: string,
    private readonly env: Env,
  ) {
    this.current = this.launch();
  }

  get output() {
    return this.pastOutput + this.current.output;
  }

  async ready() {
    await eventually(() => {
      if (this.current.exited || !hasStarted(this.current))
        throw new Error(`${this.services} is down:\n${this.output}`);
    });
  }

  kill() {
    return this.current.kill();
  }

  /** Holds it still with its connections open, as a long pause of its machine would. */
  async freeze(ms: number) {
    const { child } = this.current;
    child.kill('SIGSTOP');
    await setTimeout(ms);
    child.kill('SIGCONT');
  }

  stop() {
    this.stopped = true;
    return this.kill();
  }

  private launch() {
    const server = new ServerProcess(['--services', this.services], this.env);
    server.child.once('exit', (status, signal) => {
      // Refusing to start while the database or the broker is away is right, if the status says so.
      const collapsed = signal !== 'SIGKILL' && (status === 0 || hasStarted(server));
      if (collapsed)
        this.collapses.push(`${this.services} ended with ${status ?? signal}: ${server.output.slice(-1500)}`);
      void this.relaunch();
    });
    return server;
  }

  private async relaunch() {
    await setTimeout(RESTART_MS);
    if (this.stopped) return;
    this.pastOutput = this.output;
    this.current = this.launch();
  }
}

function hasStarted({ output }: ServerProcess) {
  return output.includes('Stillsafe is running');
}
