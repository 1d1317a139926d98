import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { Writable } from 'node:stream';
import type { Command } from '../../domain/launch/package-facts.js';

const KEPT_CHARACTERS = 16_384;

/** A running sandbox, as seen through its standard streams. */
export class Confined {
  /** Undefined while it runs. */
  exitCode: number | undefined;
  readonly closed: Promise<void>;
  /** The start and the end of what it printed, less protocol messages. */
  output = '';
  outputBytes = 0;
  /** Takes a line of standard output that may be a message, and says whether it was one. */
  onLine: (line: string) => boolean = () => false;
  private readonly child: ChildProcess;
  private partialLine = '';

  constructor([program = '', ...args]: Command, extraInputs: readonly Buffer[] = []) {
    this.child = spawn(program, args, { stdio: Array<'pipe'>(3 + extraInputs.length).fill('pipe') });
    for (const stream of this.child.stdio) stream?.on('error', () => undefined);
    for (const [index, input] of extraInputs.entries()) {
      const stream = this.child.stdio[3 + index];
      if (stream instanceof Writable) stream.end(input);
    }
    this.child.stdout?.setEncoding('utf8').on('data', (text: string) => this.readOutput(text));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.outputBytes += text.length;
      this.keep(text);
    });
    this.child.on('error', (error) => this.keep(error.message));
    this.closed = new Promise((resolve) => {
      this.child.on('close', (code) => {
        this.keep(this.partialLine);
        this.exitCode = code ?? -1;
        resolve();
      });
    });
  }

  send(line: string): void {
    this.child.stdin?.write(`${line}\n`);
  }

  endInput(): void {
    this.child.stdin?.end();
  }

  private readOutput(text: string): void {
    this.outputBytes += text.length;
    const lines = text.split('\n');
    lines[0] = this.partialLine + (lines[0] ?? '');
    this.partialLine = lines.pop() ?? '';
    const other = lines.filter((line) => !line.includes('{') || !this.onLine(line));
    if (other.length > 0) this.keep(`${other.join('\n')}\n`);
  }

  private keep(text: string): void {
    const all = this.output + text;
    this.output =
      all.length > 2 * KEPT_CHARACTERS ? `${all.slice(0, KEPT_CHARACTERS)}\n${all.slice(-KEPT_CHARACTERS)}` : all;
  }
}
