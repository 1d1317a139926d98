import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Action } from '../../domain/recording.js';
import { ActionReader } from '../../domain/trace/action-reader.js';
import type { Isolator } from './isolator.js';

/** Follows one confined process's system-call log. */
export class TraceFile {
  /** How much has been read. */
  size = 0;
  private readonly descriptor: number;
  private readonly reader = new ActionReader();
  /** The isolator's own set-up is logged too. The tool begins with the first program that `prlimit` starts. */
  private stage: 'setup' | 'limits' | 'tool';

  constructor(
    path: string,
    private readonly isolator: Isolator,
    logsSetup: boolean,
  ) {
    this.descriptor = openSync(path, 'r');
    this.stage = logsSetup ? 'setup' : 'limits';
  }

  /** What has happened since the last call. */
  take(): Action[] {
    const bytes = Buffer.allocUnsafe(fstatSync(this.descriptor).size - this.size);
    const read = readSync(this.descriptor, bytes, 0, bytes.length, this.size);
    const whole = read === 0 ? 0 : bytes.lastIndexOf('\n', read - 1) + 1;
    this.size += whole;
    const actions = this.isolator
      .parseTrace(bytes.toString('utf8', 0, whole))
      .flatMap((call) => this.reader.read(call));
    return actions.filter((action) => {
      if (this.stage === 'tool') return true;
      if (action.kind === 'exec')
        this.stage = action.path.endsWith('/prlimit') ? 'limits' : this.stage === 'limits' ? 'tool' : 'setup';
      return false;
    });
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
