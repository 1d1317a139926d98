/** A file that can be read in parts. A read past the end is short. */
export interface ByteSource {
  readonly size: number;
  read(start: number, length: number): Promise<Buffer>;
}

const BLOCK_BYTES = 256 << 10;

export function inMemory(bytes: Buffer): ByteSource {
  return { size: bytes.length, read: (start, length) => Promise.resolve(bytes.subarray(start, start + length)) };
}

export function partOf(source: ByteSource, offset: number, size: number): ByteSource {
  return { size, read: (start, length) => source.read(offset + start, Math.max(0, Math.min(length, size - start))) };
}

/** Reads ahead, so that the many small reads of a zip directory cost few requests. */
export function readingAhead(size: number, fetch: ByteSource['read']): ByteSource {
  let held: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };
  return {
    size,
    async read(start, length) {
      const end = Math.min(start + length, size);
      if (end <= start) return Buffer.alloc(0);
      let block = held;
      if (start < block.start || end > block.start + block.bytes.length) {
        // Near the end of a file the block reaches back instead, since a zip directory lies before its end record.
        const from = Math.max(0, Math.min(start, size - BLOCK_BYTES));
        block = { start: from, bytes: await fetch(from, Math.min(size, Math.max(end, from + BLOCK_BYTES)) - from) };
        held = block;
      }
      return block.bytes.subarray(start - block.start, end - block.start);
    },
  };
}
