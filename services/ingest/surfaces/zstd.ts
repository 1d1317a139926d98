import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { Decompress } from 'fzstd';

const ZSTD_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a5;
/** The reference decoder's own default. This one allocates whatever a frame asks for, and moves it for every block. */
const MAX_WINDOW_BYTES = 128 << 20;
/** Four bytes can stand for 128 KiB, and the decoder inflates all that it is given at once. */
const SLICE_BYTES = 512;
const LONGEST_HEADER = 18;
/** Enough for 32 GiB in blocks of the usual size. Each takes a read of its own. */
const MAX_HEADERS = 1 << 18;

/** RFC 8878, section 3.1.1.1. */
function frameHeader(bytes: Buffer): { window: number; length: number; checksum: number } {
  const flags = bytes.readUInt8(4);
  const isSingleSegment = (flags & 0x20) !== 0;
  const sizeAt = (isSingleSegment ? 5 : 6) + ((1 << (flags & 3)) >> 1);
  const sizeLength = flags >> 6 ? 1 << (flags >> 6) : Number(isSingleSegment);
  const descriptor = bytes.readUInt8(5);
  const window = isSingleSegment
    ? bytes.subarray(sizeAt, sizeAt + sizeLength).reduceRight((size, byte) => size * 256 + byte, 0)
    : 2 ** (10 + (descriptor >> 3)) * (1 + (descriptor & 7) / 8);
  return { window, length: sizeAt + sizeLength, checksum: flags & 4 };
}

async function refuseLargeWindows(path: string): Promise<void> {
  const file = await open(path);
  let headers = 0;
  const read = async (position: number): Promise<Buffer> => {
    if (++headers > MAX_HEADERS) throw new Error(`it has over ${MAX_HEADERS} zstd blocks`);
    return (await file.read({ buffer: Buffer.alloc(LONGEST_HEADER), position })).buffer;
  };
  try {
    const { size } = await file.stat();
    for (let at = 0; at < size;) {
      const start = await read(at);
      if (start.readUInt32LE() >>> 4 === SKIPPABLE_MAGIC) {
        at += 8 + start.readUInt32LE(4);
        continue;
      }
      if (start.readUInt32LE() !== ZSTD_MAGIC) throw new Error('it is not valid zstd');
      const { window, length, checksum } = frameHeader(start);
      if (window > MAX_WINDOW_BYTES) throw new Error(`its zstd window is over ${MAX_WINDOW_BYTES >> 20} MiB`);
      at += length;
      for (let isLast = false; !isLast && at < size;) {
        const block = (await read(at)).readUIntLE(0, 3);
        const isRun = ((block >> 1) & 3) === 1;
        isLast = (block & 1) === 1;
        at += 3 + (isRun ? 1 : block >> 3);
      }
      at += checksum;
    }
  } finally {
    await file.close();
  }
}

export async function* unzstd(file: string): AsyncGenerator<Buffer> {
  await refuseLargeWindows(file);
  const ready: Buffer[] = [];
  const decoder = new Decompress((chunk) => ready.push(Buffer.from(chunk)));
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      decoder.push(chunk.subarray(start, start + SLICE_BYTES));
      yield* ready.splice(0);
    }
  }
  decoder.push(new Uint8Array(), true);
  yield* ready;
}
