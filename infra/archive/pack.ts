import { createReadStream, createWriteStream } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Header, Pax } from 'tar';
import type { HeaderData } from 'tar';

const BLOCK = 512;

/** Files and symbolic links under `folder`, as sorted relative paths. Links are never followed. */
async function* pathsUnder(folder: string, keep: (path: string) => boolean, prefix = ''): AsyncGenerator<string> {
  const entries = await readdir(join(folder, prefix), { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = prefix + entry.name;
    if (!keep(path)) continue;
    if (entry.isDirectory()) yield* pathsUnder(folder, keep, `${path}/`);
    else if (entry.isFile() || entry.isSymbolicLink()) yield path;
  }
}

function* headerOf(data: HeaderData): Generator<Buffer> {
  const block = Buffer.alloc(BLOCK);
  const needsPax = new Header({ ...data, mtime: new Date(0) }).encode(block);
  if (needsPax) yield new Pax({ path: data.path, linkpath: data.linkpath, size: data.size }).encode();
  yield block;
}

async function* blocksOf(folder: string, keep: (path: string) => boolean): AsyncGenerator<Buffer> {
  for await (const path of pathsUnder(folder, keep)) {
    const file = join(folder, path);
    const stats = await lstat(file);
    if (stats.isSymbolicLink()) {
      yield* headerOf({ path, type: 'SymbolicLink', linkpath: await readlink(file), size: 0, mode: 0o777 });
      continue;
    }
    const { size } = stats;
    yield* headerOf({ path, type: 'File', size, mode: stats.mode & 0o111 ? 0o755 : 0o644 });
    if (size > 0) yield* createReadStream(file, { end: size - 1 });
    if (size % BLOCK > 0) yield Buffer.alloc(BLOCK - (size % BLOCK));
  }
  yield Buffer.alloc(2 * BLOCK);
}

/**
 * Packs a folder's contents as a tar.gz with no top folder. The same names, bytes and executable bits give the same
 * archive, whatever the times and owners. `keep` is asked about each relative path, folders included.
 */
export function pack(folder: string, file: string, keep: (path: string) => boolean = () => true): Promise<void> {
  return pipeline(blocksOf(folder, keep), createGzip(), createWriteStream(file));
}
