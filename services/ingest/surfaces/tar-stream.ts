import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { Parser } from 'tar';
import type { ReadEntry } from 'tar';
import { unzstd } from './zstd.js';

/** Asks for an entry's first `bytes`. */
export interface Capture {
  readonly bytes: number;
  done(content: Buffer): void;
}

/** Each chunk is a round trip to the thread pool, which on a busy machine costs more than inflating it. */
const CHUNK_BYTES = 1 << 20;

/** Container runtimes go by the first bytes, whatever media type a layer claims. */
async function inflated(file: string): Promise<AsyncIterable<Buffer>> {
  const magic = (await buffer(createReadStream(file, { end: 3 }))).toString('hex');
  if (magic === '28b52ffd') return unzstd(file);
  const packed = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  if (!magic.startsWith('1f8b')) return packed;
  // The pipeline passes any error on to the stream that it returns.
  return pipeline(packed, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
}

/**
 * Walks a plain, gzip or zstd tar without writing any of it, holding only what `visit` asks for. `spend` is told of
 * all inflated bytes and stops the walk by throwing. A damaged archive throws too.
 */
export async function walkTar(
  file: string,
  visit: (entry: ReadEntry) => Capture | undefined,
  spend: (bytes: number) => void,
): Promise<void> {
  const parser = new Parser({ strict: true });
  let problem: unknown;
  let ended = false;
  parser.on('error', (error: unknown) => (problem ??= error));
  parser.on('eof', () => (ended = true));
  parser.on('entry', (entry: ReadEntry) => {
    // Other readers stop at the end marker, so what follows it must not replace what they would see.
    const capture = ended ? undefined : visit(entry);
    if (!capture) return entry.resume();
    const chunks: Buffer[] = [];
    let size = 0;
    entry.on('end', () => capture.done(Buffer.concat(chunks, Math.min(size, capture.bytes))));
    entry.on('data', (chunk) => {
      if (size < capture.bytes) chunks.push(chunk);
      size += chunk.length;
    });
  });
  for await (const chunk of await inflated(file)) {
    spend(chunk.length);
    parser.write(chunk);
    if (problem || ended) break;
  }
  if (!problem && !ended) parser.end();
  if (problem) throw problem;
}
