import type { Value } from './values.js';

export const UNKNOWNS: readonly Value[] = [{ is: 'unknown' }];
export const NONE: readonly Value[] = [];
const WIDTH = 48;

/** Collects what an expression may be, up to a limit. Most have one origin, and then nothing is copied. */
export class Gathered {
  all = NONE;
  private own: Value[] | undefined = undefined;

  get isFull(): boolean {
    return this.all.length >= WIDTH;
  }

  add(values: readonly Value[]): void {
    if (this.all.length === 0) this.all = values;
    else if (values.length > 0) this.merge(values);
  }

  /** What has been found, and that there may be more. */
  cutShort(): readonly Value[] {
    return [...this.all, ...UNKNOWNS];
  }

  private merge(values: readonly Value[]): void {
    const own = (this.own ??= this.all.slice());
    this.all = own;
    for (const value of values) {
      if (own.length >= WIDTH) return void own.push(...UNKNOWNS);
      if (!own.includes(value)) own.push(value);
    }
  }
}
