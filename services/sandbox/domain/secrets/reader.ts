import { DECODERS } from './decodings.js';

const DEPTH = 4;
const SHORTEST = 8;
/** How much may be decoded in one run, which bounds the work that a tool can cause. */
const BUDGET = 48 << 20;
const COST_OF_A_PIECE = 256;

export const reversed = (text: string): string => Buffer.from(text, 'latin1').reverse().toString('latin1');

export const rot13 = (text: string): string =>
  text.replace(/[a-z]/gi, (letter) =>
    String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < 'n' ? 13 : -13)),
  );

/** Undoes the encodings of a run's messages. Bytes are strings with one character for each. */
export class Reader {
  private readonly decoded = new Map<string, string[]>();
  private budget = BUDGET;

  /** True when some message was searched only as it was sent. */
  get exhausted(): boolean {
    return this.budget < 0;
  }

  /** The parts of a message, and everything that they decode to, in any order of encodings up to four deep. */
  decodings(parts: readonly string[]): string[] {
    const seen = new Set(parts);
    let layer = [...seen];
    for (let depth = 0; depth < DEPTH; depth++) {
      // Short parts go first, so that padding cannot use up the budget ahead of a secret.
      const next = layer.sort((a, b) => a.length - b.length).flatMap((bytes) => this.decode(bytes));
      layer = [...new Set(next)].filter((bytes) => !seen.has(bytes));
      for (const bytes of layer) seen.add(bytes);
    }
    return [...seen];
  }

  /** Also tries each long word backwards and in ROT13. */
  readings(parts: readonly string[]): string[] {
    const words = parts.filter((part) => part.length < 16_384).flatMap((part) => part.match(/[\w+/=-]{40,}/g) ?? []);
    return this.decodings([...parts, ...words.map(reversed), ...words.map(rot13)]);
  }

  private decode(bytes: string): string[] {
    const known = this.decoded.get(bytes);
    if (known) return known;
    const pieces: string[] = [];
    this.decoded.set(bytes, pieces);
    for (const decoder of this.exhausted ? [] : DECODERS) {
      for (const piece of decoder(bytes)) {
        if (piece.length < SHORTEST || piece === bytes) continue;
        pieces.push(piece);
        this.budget -= piece.length + COST_OF_A_PIECE;
        if (this.exhausted) return pieces;
      }
    }
    return pieces;
  }
}
