import { Failure } from '../../../infra/failure.js';
import { LIMITS } from '../domain/limits.js';
import { unfinishedScan } from '../domain/report.js';
import type { Input, FinishedScan, ScannedTool } from './protocol.js';
import { ScannerProcess } from './scanner-process.js';

/** A process keeps the memory of its largest scan, so one that has grown past this is replaced. */
const RETIRE_ABOVE_BYTES = 280 << 20;
const SPARE_IDLE_MS = 10_000;

const REASONS = {
  crash: 'it crashed the parser',
  time: `reading it took over ${LIMITS.secondsPerFile} s`,
  memory: 'reading it passed the memory limit',
} as const;

/** Runs scans in child processes, and keeps one of them warm. */
export class ScannerPool {
  private idle: ScannerProcess[] = [];
  private busy = new Set<ScannerProcess>();
  private trimming: NodeJS.Timeout | undefined;
  private closed = false;

  warm(): void {
    if (!this.closed && this.busy.size === 0 && !this.idle.some(({ alive }) => alive))
      this.idle = [new ScannerProcess()];
  }

  /** A file that kills the process is left out, named in the coverage, and the scan is made again without it. */
  async scan(tool: ScannedTool, inputs: readonly Input[]): Promise<FinishedScan> {
    const avoid = new Map<string, string>();
    let repeatable = true;
    for (let attempt = 0; attempt <= LIMITS.restarts; attempt++) {
      const scanner = this.take();
      const result = await scanner.run({ tool, inputs, avoid: [...avoid] });
      this.release(scanner);
      if ('scan' in result) return { scan: result.scan, repeatable };
      if ('code' in result) throw new Failure(result.code, result.message);
      if (this.closed) throw new Error('The scanner was stopped.');
      if (result.file === null) throw new Error(`The scanner process ended (${result.cause}) before it finished.`);
      repeatable &&= result.cause === 'crash';
      avoid.set(result.file, REASONS[result.cause]);
    }
    return { scan: unfinishedScan(avoid), repeatable };
  }

  onApplicationShutdown(): void {
    this.closed = true;
    clearTimeout(this.trimming);
    for (const scanner of [...this.idle, ...this.busy]) scanner.stop();
  }

  private take(): ScannerProcess {
    this.idle = this.idle.filter(({ alive }) => alive);
    const scanner = this.idle.pop() ?? new ScannerProcess();
    this.busy.add(scanner);
    return scanner;
  }

  private release(scanner: ScannerProcess): void {
    this.busy.delete(scanner);
    if (scanner.residentBytes > RETIRE_ABOVE_BYTES) scanner.stop();
    else this.idle.push(scanner);
    clearTimeout(this.trimming);
    this.trimming = setTimeout(() => {
      for (const spare of this.idle.splice(1)) spare.stop();
      this.warm();
    }, SPARE_IDLE_MS).unref();
  }
}
