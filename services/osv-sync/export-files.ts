import { basename } from 'node:path/posix';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { Failure, messageOf } from '../../infra/failure.js';

/** The largest real records, those of the Linux kernel in distributions, are a few megabytes. */
export const MAX_RECORD_BYTES = 32 << 20;

/** Read this far whatever the dates say, for a mirror that adds a record under the date it was first written. */
const ALWAYS_READ_ROWS = 5000;
const OVERLAP_MS = 3_600_000;

export interface RecordFile {
  readonly id: string;
  /** Null if it is too large or damaged. */
  readonly bytes: Buffer | null;
}

export interface Listed {
  readonly id: string;
  readonly modified: number;
}

/** The records in an `all.zip`, one at a time. */
export async function* recordFiles(path: string, folder: string): AsyncGenerator<RecordFile> {
  const { openPromise } = await import('yauzl');
  try {
    const zip = await openPromise(path, { lazyEntries: true });
    for await (const entry of zip.eachEntry()) {
      const name = basename(entry.fileName);
      if (!name.endsWith('.json') || name.startsWith('.')) continue;
      const fits = entry.uncompressedSize <= MAX_RECORD_BYTES;
      const bytes = fits
        ? await zip
            .openReadStreamPromise(entry)
            .then(buffer)
            .catch(() => null)
        : null;
      yield { id: basename(name, '.json'), bytes: bytes && crc32(bytes) === entry.crc32 ? bytes : null };
    }
  } catch (error) {
    throw new Failure('bad_archive', `OSV's ${folder}/all.zip is cut off or damaged: ${messageOf(error)}`);
  }
}

export async function recordBytes(body: AsyncIterable<Uint8Array>): Promise<Buffer | null> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_RECORD_BYTES) return null;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The top of a `modified_id.csv`, down to a little before the watermark. */
export async function readListing(
  body: AsyncIterable<Uint8Array>,
  watermark: number,
): Promise<{ rows: Listed[]; malformed: number }> {
  const input = Readable.from(body, { objectMode: false });
  const rows = new Map<string, Listed>();
  let malformed = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      if (line.trim() === '') continue;
      const [, date = '', id = ''] =
        /^"?(\d{4}-[^,"]+)"?,\s*"?(?:[^/"]*\/)?([\w.:+-]{1,200})"?$/.exec(line.trim()) ?? [];
      const modified = Date.parse(date);
      if (Number.isNaN(modified)) malformed++;
      else if (rows.size >= ALWAYS_READ_ROWS && modified < watermark - OVERLAP_MS) break;
      else if (modified > (rows.get(id)?.modified ?? -1)) rows.set(id, { id, modified });
    }
  } finally {
    input.destroy();
  }
  return { rows: [...rows.values()], malformed };
}
