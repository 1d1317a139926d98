import { closeSync, createReadStream, writeFileSync } from 'node:fs';
import { Parser } from 'tar';
import type { ReadEntry } from 'tar';
import { Failure } from '../failure.js';
import type { Destination } from './destination.js';

/** The parser inflates a chunk in one go, so a small one keeps the event loop free. */
const CHUNK_BYTES = 32 << 10;

/** Reads with the parser that npm installs with, so that both see the same files. */
export async function unpackTar(file: string, destination: Destination): Promise<void> {
  const parser = new Parser({ strict: true });
  let descriptor: number | null = null;
  let problem: unknown;
  let whole = false;

  const close = (): void => {
    if (descriptor !== null) closeSync(descriptor);
    descriptor = null;
  };
  // An exception must not unwind through the parser, which would report it as damage to the archive.
  const attempt = (step: () => void): void => {
    try {
      if (!problem) step();
    } catch (error) {
      problem = error;
    }
  };
  const start = ({ type, path, linkpath = '', size, mode = 0 }: ReadEntry): void => {
    destination.admit(1, size);
    if (type === 'Directory') destination.addFolder(path);
    else if (type === 'SymbolicLink') destination.addSymbolicLink(path, linkpath);
    else if (type === 'Link') destination.addHardLink(path, linkpath);
    else if (type.endsWith('File')) descriptor = destination.openFile(path, mode);
  };

  parser.on('error', (error: unknown) => (problem ??= error));
  parser.on('nullBlock', () => (whole = true));
  parser.on('ignoredEntry', (entry: ReadEntry) => attempt(() => destination.admit(1, entry.size)));
  parser.on('entry', (entry: ReadEntry) => {
    whole = false;
    attempt(() => start(entry));
    entry.on('end', close);
    entry.on('data', (chunk) => attempt(() => descriptor !== null && writeFileSync(descriptor, chunk)));
  });

  try {
    for await (const chunk of createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
      parser.write(chunk as Buffer);
      if (problem) break;
    }
    if (!problem) parser.end();
  } finally {
    close();
  }
  if (problem instanceof Error && problem.message.includes('decompression ratio')) {
    throw new Failure('too_large', 'The archive unpacks past the compression ratio limit.');
  }
  if (problem) throw problem;
  if (!whole) throw new Error('it has no end marker');
}
