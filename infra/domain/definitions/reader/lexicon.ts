import type { Weights } from '../../../weights/weights.js';

const LONGEST_PIECE = 16;
/** A piece has a pretrained vector, and then one that the reader learnt. */
export const [WIDTH, LEARNT] = [96, 32];

/** Word pieces of nine languages. Those that mean alike have vectors alike, whichever language they are of. */
export class Lexicon {
  private readonly numbers = new Map<string, number>();
  private readonly vectors: Int8Array;

  constructor({ pieces, vectors }: Weights) {
    pieces.split('\n').forEach((piece, number) => this.numbers.set(piece, number));
    this.vectors = vectors;
  }

  /** The longest known piece at each place. A piece that begins a word begins with a space. */
  piecesOf(text: string, most: number): number[] {
    const [spaced, found] = [` ${text}`, [] as number[]];
    for (let at = 0; at < spaced.length && found.length < most;) {
      let length = Math.min(LONGEST_PIECE, spaced.length - at);
      while (length > 1 && !this.numbers.has(spaced.slice(at, at + length))) length--;
      const number = this.numbers.get(spaced.slice(at, at + length));
      if (number !== undefined) found.push(number);
      at += length;
    }
    return found;
  }

  vectorOf(piece: number, width = WIDTH): Float32Array {
    const start = piece * (WIDTH + LEARNT);
    const vector = new Float32Array(this.vectors.subarray(start, start + width));
    for (let at = 0; at < width; at++) (vector[at] as number) /= 256;
    return vector;
  }
}
