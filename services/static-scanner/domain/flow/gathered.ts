import type { Value } from './values.js';

export const UNKNOWNS: readonly Value[] = [{ is: 'unknown' }];
/** Stands for whatever lay past a limit of steps, depth or width. */
export const PAST_LIMIT: Value = { is: 'unknown' };
export const CUT_SHORT: readonly Value[] = [PAST_LIMIT];
export const NONE: readonly Value[] = [];
/** Linking asks only what is called, and asks it of every call. */
export const WIDTHS = { linking: 48, tracing: 320 };
const INDEXED_FROM = 24;

/** Collects what an expression may be, up to a limit. Most have one origin, and then nothing is copied. */
export class Gathered {
  all = NONE;
  private own: Value[] | undefined = undefined;
  private index: Set<Value> | undefined = undefined;

  constructor(private readonly width: number) {}

  get isFull(): boolean {
    return this.all.length >= this.width;
  }

  add(values: readonly Value[]): void {
    if (this.all.length === 0) this.all = values;
    else if (values !== this.all) this.merge(values);
  }

  /** What has been found, and that there may be more. */
  cutShort(): readonly Value[] {
    if (this.all.includes(PAST_LIMIT)) return this.all;
    this.own?.push(PAST_LIMIT);
    return this.own ?? this.all.concat(CUT_SHORT);
  }

  private merge(values: readonly Value[]): void {
    if (this.all.length + values.length > INDEXED_FROM) this.index ??= new Set(this.all);
    for (let at = 0; at < values.length; at++) {
      const value = this.isFull ? PAST_LIMIT : (values[at] as Value);
      const isNew = this.index ? this.index.size < this.index.add(value).size : !this.all.includes(value);
      if (isNew) (this.all = this.own ??= this.all.slice()).push(value);
      if (value !== values[at]) return;
    }
  }
}
