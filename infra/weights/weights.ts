import { openSync, readFileSync, readSync } from 'node:fs';

/** What `e2e/wording/train.py` wrote for the reader of descriptions. They are constants of a release, as code is. */
export interface Weights {
  /** The word pieces, one on each line. */
  readonly pieces: string;
  readonly layers: Float32Array;
  /** Part of the pieces' vectors, in 256ths. A text needs few of them, so they stay on the disk. */
  vectorsAt(start: number, length: number): Int8Array;
}

export function readWeights(): Weights {
  const layers = readFileSync(new URL('layers.bin', import.meta.url));
  const vectors = openSync(new URL('vectors.bin', import.meta.url), 'r');
  return {
    pieces: readFileSync(new URL('pieces.txt', import.meta.url), 'utf8'),
    layers: new Float32Array(layers.buffer, layers.byteOffset, layers.length / Float32Array.BYTES_PER_ELEMENT),
    vectorsAt(start, length) {
      const part = new Int8Array(length);
      readSync(vectors, part, 0, length, start);
      return part;
    },
  };
}
