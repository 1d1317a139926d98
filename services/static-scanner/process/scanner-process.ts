import { fork } from 'node:child_process';
import { createInterface } from 'node:readline';
import { LIMITS } from '../domain/limits.js';
import type { ScanReply, ScanRequest } from './protocol.js';

export const ENGINE_FLAGS = [
  `--max-old-space-size=${LIMITS.heapMegabytes}`,
  // Half the usual thread stack: honest generated code nests deeper than Node's default allows.
  '--stack-size=4000',
  // Syntax trees die young, and a full-sized nursery keeps most of them out of the old heap.
  '--min-semi-space-size=16',
  '--max-semi-space-size=16',
  // Left to itself, the heap grows to four times what is in use.
  '--initial-old-space-size=128',
  '--heap-growing-percent=30',
  '--no-incremental-marking',
  // A scan is too short to repay work on other threads, or the compiler's costlier passes.
  '--single-threaded-gc',
  '--no-concurrent-recompilation',
  '--max-inlined-bytecode-size=40',
  '--max-inlined-bytecode-size-cumulative=120',
  '--no-turbo-inline-array-builtins',
  '--no-turbo-loop-peeling',
  // Optimising the shell grammar's lexer, one huge function, takes longer than all the parsing that it would speed up.
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
  ...(process.version.startsWith('v20.') ? ['--interrupt-budget=250000', '--no-track-field-types'] : []),
];

const ABORTED = 134;

export interface Death {
  /** The file that it was working on. */
  readonly file: string | null;
  readonly cause: 'crash' | 'time' | 'memory';
}

/** One child process, which takes one request at a time. It gets no environment, so it holds no secret. */
export class ScannerProcess {
  private readonly child = fork(new URL('child.js', import.meta.url), {
    env: {},
    execArgv: ENGINE_FLAGS,
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
  });
  private file: string | null = null;
  private stalled = false;
  private watchdog: NodeJS.Timeout | undefined;
  private settle: (result: ScanReply | Death) => void = () => undefined;
  alive = true;
  residentBytes = 0;

  constructor() {
    if (this.child.stdout) {
      createInterface(this.child.stdout).on('line', (line) => {
        this.file = line === '' ? null : decodeURIComponent(line);
        this.watchdog?.refresh();
      });
    }
    this.child.on('message', ({ reply, residentBytes }: { reply: ScanReply; residentBytes: number }) => {
      this.residentBytes = residentBytes;
      this.settle(reply);
    });
    this.child.on('error', () => this.died(null, null));
    // `close` comes after the last line of output, which names the file at fault.
    this.child.on('close', (status, signal) => this.died(status, signal));
  }

  async run(request: ScanRequest): Promise<ScanReply | Death> {
    this.file = null;
    this.watchdog = setTimeout(() => {
      this.stalled = true;
      this.stop();
    }, LIMITS.secondsPerFile * 1000);
    try {
      return await new Promise((resolve) => {
        this.settle = resolve;
        this.child.send(request);
      });
    } finally {
      clearTimeout(this.watchdog);
      this.watchdog = undefined;
    }
  }

  stop(): void {
    this.alive = false;
    this.child.kill('SIGKILL');
  }

  private died(status: number | null, signal: NodeJS.Signals | null): void {
    this.alive = false;
    // Windows has no signals, and gives an abort as an exit status.
    const outOfMemory = status === ABORTED || signal === 'SIGABRT' || signal === 'SIGKILL';
    this.settle({ file: this.file, cause: this.stalled ? 'time' : outOfMemory ? 'memory' : 'crash' });
  }
}
