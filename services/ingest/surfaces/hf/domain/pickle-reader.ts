import { OPCODES } from './pickle-opcodes.js';
import type { Argument, Opcode } from './pickle-opcodes.js';

/** Stands for a name that is computed while loading, which only running the pickle would reveal. */
export const COMPUTED = '?';

/** Longer values are stepped over unread: they are tensors or text, never the name of something to import. */
const MAX_NAME_BYTES = 512;
const MAX_OPCODES = 2_000_000;
const MAX_IMPORTS = 1000;

export class BrokenPickle extends Error {}

/** Text is followed through the stack and the memo, because `STACK_GLOBAL` imports whatever they hold. */
type Value = string | null;

/** Lists what one pickle imports, from its opcodes alone. Nothing is loaded or called. */
export class PickleReader {
  readonly imports = new Set<string>();
  finished = false;
  private readonly stack: Value[] = [];
  private readonly marks: number[] = [];
  private readonly memo = new Map<number, Value>();
  private opcodes = 0;

  /** `position` is the offset in the file of the next opcode. */
  constructor(public position: number) {}

  /** Reads every opcode that fits in `window`, which starts at `position`. Throws if not even one does. */
  advance(window: Buffer): void {
    const start = this.position;
    while (!this.finished && this.position - start < window.length) {
      const at = this.position - start;
      const opcode = OPCODES.get(window.readUInt8(at));
      if (!opcode) throw new BrokenPickle(`byte ${this.position} is not a pickle opcode`);
      const span = spanOf(opcode.argument, window, at + 1);
      if (!span) break;
      if (++this.opcodes > MAX_OPCODES) throw new BrokenPickle(`it has over ${MAX_OPCODES} opcodes`);
      const wanted = opcode.action !== 'plain' && span.to - span.from <= MAX_NAME_BYTES;
      if (wanted && span.to > window.length) break;
      this.apply(opcode, wanted ? window.subarray(span.from, span.to) : null, window.readUInt8(at));
      this.position = start + span.next;
    }
    if (this.position === start) throw new BrokenPickle(`the pickle is cut off at byte ${start}`);
  }

  private apply({ action, argument, pops, pushes }: Opcode, bytes: Buffer | null, code: number): void {
    const { stack, marks, memo } = this;
    const taken = this.take(pops);
    let result: Value = null;
    if (action === 'text') result = bytes && textOf(bytes, code);
    else if (action === 'get') result = memo.get(indexOf(bytes, argument)) ?? null;
    else if (action === 'put') memo.set(indexOf(bytes, argument), stack.at(-1) ?? null);
    else if (action === 'memoize') memo.set(memo.size, stack.at(-1) ?? null);
    else if (action === 'mark') marks.push(stack.length);
    else if (action === 'dup') stack.push(stack.at(-1) ?? null);
    else if (action === 'pop') this.take(marks.at(-1) === stack.length ? 'mark' : 1);
    else if (action === 'stop') this.finished = true;
    else if (action === 'import') this.record('lines' in argument ? (bytes?.toString().split('\n') ?? []) : taken);
    if (pushes) stack.push(result);
  }

  private take(count: Opcode['pops']): Value[] {
    const from = count === 'mark' ? this.marks.pop() : this.stack.length - count;
    if (from === undefined || from < 0) throw new BrokenPickle(`the opcode at byte ${this.position} lacks its values`);
    return this.stack.splice(from);
  }

  private record([module, name]: Value[]): void {
    if (this.imports.size >= MAX_IMPORTS) throw new BrokenPickle(`it has over ${MAX_IMPORTS} imports`);
    this.imports.add(`${module ?? COMPUTED}.${name ?? COMPUTED}`);
  }
}

/** Where an argument's value lies and where the next opcode starts. Null when the window ends too soon to tell. */
function spanOf(argument: Argument, window: Buffer, at: number): { from: number; to: number; next: number } | null {
  if ('fixed' in argument) return { from: at, to: at + argument.fixed, next: at + argument.fixed };
  if ('lines' in argument) {
    const first = window.indexOf(0x0a, at);
    const to = argument.lines === 1 || first < 0 ? first : window.indexOf(0x0a, first + 1);
    return to < 0 ? null : { from: at, to, next: to + 1 };
  }
  const from = at + argument.counted;
  if (from > window.length) return null;
  const length = argument.counted === 8 ? Number(window.readBigUInt64LE(at)) : window.readUIntLE(at, argument.counted);
  return { from, to: from + length, next: from + length };
}

/** Python reads a textual index leniently. One that is not plain digits could alias another, so it is refused. */
function indexOf(bytes: Buffer | null, argument: Argument): number {
  if (bytes && 'fixed' in argument) return bytes.readUIntLE(0, bytes.length);
  if (bytes && /^\d{1,15}$/.test(bytes.toString())) return Number(bytes.toString());
  throw new BrokenPickle('a memo index is not a number');
}

function textOf(bytes: Buffer, code: number): Value {
  const text = bytes.toString();
  const opcode = String.fromCharCode(code);
  if (opcode !== 'S' && opcode !== 'V') return text;
  // Python never escapes the letters of a name, so an escape here can only be hiding one.
  if (text.includes('\\')) return null;
  return opcode === 'S' ? text.slice(1, -1) : text;
}
