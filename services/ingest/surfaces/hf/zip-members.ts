import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { inflateRaw } from 'node:zlib';
import yauzl from 'yauzl';
import { inMemory, partOf } from './byte-source.js';
import type { ByteSource } from './byte-source.js';

const MAX_MEMBERS = 50_000;
const MAX_INFLATED_BYTES = 32 << 20;
const [STORED, DEFLATED] = [0, 8];

export interface ZipMember {
  readonly name: string;
  open(): Promise<ByteSource>;
}

class RangeReader extends yauzl.RandomAccessReader {
  constructor(private readonly source: ByteSource) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const { source } = this;
    async function* range(): AsyncGenerator<Buffer> {
      yield await source.read(start, end - start);
    }
    return Readable.from(range(), { objectMode: false });
  }
}

/** Reads only the zip's directory. A member that is stored, as PyTorch's are, can then be read in parts too. */
export async function* zipMembers(source: ByteSource): AsyncGenerator<ZipMember> {
  const options = { autoClose: false, decodeStrings: false };
  const zip = await yauzl.fromRandomAccessReaderPromise(new RangeReader(source), source.size, options);
  if (zip.entryCount > MAX_MEMBERS) throw new Error(`its zip directory has over ${MAX_MEMBERS} entries`);
  for await (const entry of zip.eachEntry()) {
    const name = entry.fileNameRaw.toString();
    const open = async (): Promise<ByteSource> => {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      const packed = partOf(source, fileDataStart, entry.compressedSize);
      if (entry.compressionMethod === STORED) return packed;
      if (entry.compressionMethod !== DEFLATED) throw new Error(`${name} uses an unknown zip compression method`);
      if (Math.max(packed.size, entry.uncompressedSize) > MAX_INFLATED_BYTES) {
        throw new Error(`${name} is compressed and over ${MAX_INFLATED_BYTES >> 20} MiB`);
      }
      const bytes = await packed.read(0, packed.size);
      return inMemory(await promisify(inflateRaw)(bytes, { maxOutputLength: MAX_INFLATED_BYTES }));
    };
    yield { name, open };
  }
}
