import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failure, messageOf } from '../../../../infra/failure.js';
import type { ByteSource } from './byte-source.js';
import { archiveFormatOf, namedAsPickle, otherFormatOf, startsLikePickle } from './domain/file-kinds.js';
import type { Weights } from './domain/model.js';
import { BrokenPickle, PickleReader } from './domain/pickle-reader.js';
import { zipMembers } from './zip-members.js';

const HEAD_BYTES = 4096;
const WINDOW_BYTES = 64 << 10;
const MAX_PICKLES = 64;
const MAX_MEMBERS_OPENED = 1000;
const MAX_NESTING = 2;
/** PyTorch's format before zip is five pickles, the first of them this number, and then raw tensors. */
const LEGACY_TORCH = { magic: Buffer.from('6cfc9c46f9206aa85019', 'hex'), pickles: 5 };

/** Filled in as a file is read, so that what was seen before an error still counts. */
interface Seen {
  format: string | null;
  opened: number;
  readonly imports: Set<string>;
}

/**
 * Tells a file's format from its bytes and lists what its pickles import. Null means that it holds no weights.
 * A loader runs a pickle's opcodes as it meets them, so imports that come before any damage are reported.
 */
export async function inspectWeights(path: string, source: ByteSource): Promise<Weights | null> {
  const seen: Seen = { format: null, opened: 0, imports: new Set() };
  let problem: string | null = null;
  try {
    await inspect(path, source, seen, 0);
  } catch (error) {
    if (error instanceof Failure && error.code === 'rate_limited') throw error;
    problem = messageOf(error).replace(/\.$/, '');
  }
  if (seen.format === null && problem === null) return null;
  return { path, format: seen.format ?? 'unknown', imports: [...seen.imports].sort(), problem };
}

async function inspect(path: string, source: ByteSource, seen: Seen, depth: number): Promise<void> {
  const head = await source.read(0, HEAD_BYTES);
  const magic = head.toString('latin1', 0, 6);
  const archive = archiveFormatOf(head);
  if (path.endsWith('.safetensors') && isSafetensors(head, source.size)) seen.format ??= 'safetensors';
  else if (magic.startsWith('PK\x03\x04')) await readZip(path, source, seen, depth);
  else if (magic === '\x93NUMPY') await readArray(head, source, seen);
  else if (archive) throw new Error(`it is a ${archive} archive, which cannot be opened to look for pickles`);
  else if (startsLikePickle(head) || namedAsPickle(path)) await readPickles(source, 0, seen);
  else if (/\.(safetensors|np[yz])$/.test(path)) throw new Error('its content is not the format that its name claims');
  else seen.format ??= otherFormatOf(path) ?? null;
}

function isSafetensors(head: Buffer, size: number): boolean {
  return head.toString('latin1', 8, 9) === '{' && head.readBigUInt64LE(0) <= size - 8;
}

async function readZip(path: string, source: ByteSource, seen: Seen, depth: number): Promise<void> {
  if (depth >= MAX_NESTING) throw new Error('it nests archives too deeply');
  let problem: unknown;
  for await (const member of zipMembers(source)) {
    if (!namedAsPickle(member.name) && !/\.(npy|npz|zip|7z|rar|tar|gz|xz|bz2|zst)$/i.test(member.name)) continue;
    if (++seen.opened > MAX_MEMBERS_OPENED) throw new Error(`it holds over ${MAX_MEMBERS_OPENED} weight files`);
    try {
      await inspect(member.name, await member.open(), seen, depth + 1);
    } catch (error) {
      // A damaged decoy must not hide the member after it.
      if (error instanceof Failure) throw error;
      problem ??= error;
    }
  }
  if (problem) throw problem;
  if (seen.format === null && namedAsPickle(path)) throw new Error('it is a zip archive with no pickle to read');
  seen.format ??= otherFormatOf(path) ?? null;
}

/** An array of objects is a pickle after the header. Only a header that plainly names a numeric type rules that out. */
async function readArray(head: Buffer, source: ByteSource, seen: Seen): Promise<void> {
  const start = head[6] === 1 ? 10 + head.readUInt16LE(8) : 12 + head.readUInt32LE(8);
  const plain = /\{'descr': '[<>|=]?[biufcSUV]\d+', 'fortran_order': \w+, 'shape': \([\d, ]*\),? ?\}\s*$/;
  if (start <= head.length && plain.test(head.toString('latin1', 10, start))) seen.format ??= 'numpy';
  else await readPickles(source, start, seen);
}

async function readPickles(source: ByteSource, start: number, seen: Seen): Promise<void> {
  const legacy = (await source.read(start, 32)).includes(LEGACY_TORCH.magic);
  const required = legacy ? LEGACY_TORCH.pickles : 1;
  let position = start;
  for (let count = 0; count < required || (!legacy && position < source.size); count++) {
    if (count === MAX_PICKLES) throw new Error(`it holds over ${MAX_PICKLES} pickles in a row`);
    const reader = new PickleReader(position);
    try {
      while (!reader.finished) {
        reader.advance(await source.read(reader.position, WINDOW_BYTES));
        await nextTurn();
      }
    } catch (error) {
      // What follows a whole pickle is often raw data, which a loader never reads as opcodes.
      if (count >= required && error instanceof BrokenPickle) return;
      throw error;
    } finally {
      // Raw data can pass for the start of a pickle, but Python could not import the names that it spells.
      const imports = [...reader.imports].filter((name) => reader.finished || /^[\w.?]+$/.test(name));
      for (const name of imports) seen.imports.add(name);
      if (reader.finished || imports.length > 0) seen.format = 'pickle';
    }
    position = reader.position;
  }
}
