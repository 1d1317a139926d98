import type { Weights } from '../../../weights/weights.js';

const LONGEST_PIECE = 16;
const SLOTS = 1 << 17;
/** A piece has a pretrained vector, and then one that the reader learnt. */
export const [WIDTH, LEARNT] = [96, 32];

function slotOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 8) % SLOTS;
}

/** Word pieces of nine languages. Those that mean alike have vectors alike, whichever language they are of. */
export class Lexicon {
  /** A hash table of each piece's number plus one. A `Map` would take an eighth of the memory that `run` may use. */
  private readonly slots = new Uint32Array(SLOTS);
  private readonly starts = new Uint32Array(SLOTS);
  private readonly lines: string;

  constructor(private readonly weights: Weights) {
    const lines = (this.lines = `${weights.pieces}\n`);
    for (let [number, start] = [0, 0]; start < lines.length; number++) {
      const end = lines.indexOf('\n', start);
      let slot = slotOf(lines, start, end);
      while (this.slots[slot]) slot = (slot + 1) % SLOTS;
      this.slots[slot] = number + 1;
      this.starts[number + 1] = start = end + 1;
    }
  }

  /** The longest known piece at each place. A piece that begins a word begins with a space. */
  piecesOf(text: string, most: number): number[] {
    const [spaced, found] = [` ${text}`, [] as number[]];
    for (let at = 0; at < spaced.length && found.length < most;) {
      let end = Math.min(at + LONGEST_PIECE, spaced.length);
      let number = this.numberOf(spaced, at, end);
      while (number === undefined && end > at + 1) number = this.numberOf(spaced, at, --end);
      if (number !== undefined) found.push(number);
      at = end;
    }
    return found;
  }

  vectorOf(piece: number, width = WIDTH): Float32Array {
    const vector = new Float32Array(this.weights.vectorsAt(piece * (WIDTH + LEARNT), width));
    for (let at = 0; at < width; at++) (vector[at] as number) /= 256;
    return vector;
  }

  private numberOf(text: string, start: number, end: number): number | undefined {
    for (let slot = slotOf(text, start, end); this.slots[slot]; slot = (slot + 1) % SLOTS) {
      const number = (this.slots[slot] ?? 0) - 1;
      const from = this.starts[number] ?? 0;
      const isAsLong = this.starts[number + 1] === from + end - start + 1;
      if (isAsLong && this.lines.startsWith(text.slice(start, end), from)) return number;
    }
    return undefined;
  }
}
