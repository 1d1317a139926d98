import { readFileSync } from 'node:fs';

/** What `e2e/wording/train.py` wrote for the reader of descriptions. They are constants of a release, as code is. */
export interface Weights {
  /** The word pieces, one on each line. */
  readonly pieces: string;
  /** A row for each piece, in 256ths. */
  readonly vectors: Int8Array;
  readonly layers: Float32Array;
}

export function readWeights(): Weights {
  const read = (name: string): Buffer => readFileSync(new URL(name, import.meta.url));
  const [vectors, layers] = [read('vectors.bin'), read('layers.bin')];
  return {
    pieces: read('pieces.txt').toString(),
    vectors: new Int8Array(vectors.buffer, vectors.byteOffset, vectors.length),
    layers: new Float32Array(layers.buffer, layers.byteOffset, layers.length / Float32Array.BYTES_PER_ELEMENT),
  };
}
