/** The arithmetic of the reader. It is done in a fixed order, so a text gets the same score on every machine. */

export function dot(a: Float32Array, b: Float32Array, from = 0): number {
  const paired = a.length & ~1;
  let even = 0;
  let odd = 0;
  for (let at = 0; at < paired; at += 2) {
    even += (a[at] as number) * (b[from + at] as number);
    odd += (a[at + 1] as number) * (b[from + at + 1] as number);
  }
  // One read past the end would make the engine check every read.
  return even + odd + (paired < a.length ? (a[paired] as number) * (b[from + paired] as number) : 0);
}

export function joined(...parts: readonly ArrayLike<number>[]): Float32Array {
  const whole = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** A matrix, row by row, and then a bias for each row. */
export class Layer {
  constructor(
    private readonly numbers: Float32Array,
    private readonly columns: number,
    private readonly rows: number,
  ) {}

  /** With `start`, the input meets only the columns from `first`, and is added to what the others gave. */
  apply(input: Float32Array, first = 0, start = this.numbers.subarray(this.columns * this.rows)): Float32Array {
    const output = start.slice();
    for (let row = 0; row < this.rows; row++)
      (output[row] as number) += dot(input, this.numbers, row * this.columns + first);
    return output;
  }
}

/** Hands out layers from one run of numbers. */
export function layersIn(numbers: Float32Array): (columns: number, rows: number) => Layer {
  let at = 0;
  return (columns, rows) => new Layer(numbers.subarray(at, (at += (columns + 1) * rows)), columns, rows);
}
