import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import type { Response } from 'undici';
import type { z } from 'zod';
import type { Digest } from '../../contracts/primitives.js';
import { Failure } from '../failure.js';
import { readBody } from '../http/outbound.js';
import { chunksOf, refusal } from './reply.js';

const MAX_JSON_BYTES = 16 << 20;

/** `what` names the document for the user, such as "the manifest of redis". */
export function parseJson<T>(bytes: Uint8Array, schema: z.ZodType<T>, what: string): T {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (cause) {
    throw new Failure('bad_response', `Could not read ${what}: it is not the JSON that was expected.`, { cause });
  }
}

export async function readJson<T>(response: Response, schema: z.ZodType<T>, what: string): Promise<T> {
  return parseJson(await readBody(response, MAX_JSON_BYTES), schema, what);
}

/** The failure for a status that a client has nothing more to say about. */
export function unexpectedStatus({ status, url, headers }: Response, what: string): Failure {
  return refusal(status, new URL(url).host, what, headers.get('retry-after'));
}

/** Streams a body to a file, and returns its sha256. */
export async function saveBody(response: Response, path: string, maxBytes: number, what: string): Promise<Digest> {
  const hash = createHash('sha256');
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of bodyOf(response, what, maxBytes)) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await writeFile(path, hashed());
  return `sha256:${hash.digest('hex')}`;
}

export function bodyOf(
  { status, url, headers, body }: Response,
  what: string,
  maxBytes: number,
): AsyncIterable<Uint8Array> {
  return chunksOf({ status, host: new URL(url).host, headers, body }, what, maxBytes);
}

/** Encodes each segment, so that a ref or file name with `?`, `#` or `..` cannot reach another route. */
export function urlPath(path: string): string {
  const segments = path.split('/');
  if (segments.some((segment) => /^\.{1,2}$/.test(segment))) {
    throw new Failure('invalid_target', `${JSON.stringify(path)} has a "." or ".." segment.`);
  }
  return segments.map(encodeURIComponent).join('/');
}
