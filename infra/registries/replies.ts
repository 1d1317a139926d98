import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import type { Response } from 'undici';
import type { z } from 'zod';
import type { Digest } from '../../contracts/primitives.js';
import { Failure, messageOf } from '../failure.js';
import { readBody } from '../http/outbound.js';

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
export function unexpectedStatus(response: Response, what: string): Failure {
  const { status } = response;
  const code = status === 429 ? 'rate_limited' : status >= 500 ? 'unreachable' : 'bad_response';
  return new Failure(code, `${new URL(response.url).host} answered ${status} for ${what}.`);
}

/** Streams a body to a file, and returns its sha256. */
export async function saveBody(response: Response, path: string, maxBytes: number, what: string): Promise<Digest> {
  const hash = createHash('sha256');
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let size = 0;
    try {
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        size += chunk.length;
        if (size > maxBytes) break;
        hash.update(chunk);
        yield chunk;
      }
    } catch (error) {
      throw new Failure('unreachable', `The download of ${what} was cut off: ${messageOf(error)}.`);
    }
    if (size > maxBytes) throw new Failure('too_large', `The download of ${what} is over ${maxBytes >> 20} MiB.`);
  }
  await writeFile(path, chunks());
  return `sha256:${hash.digest('hex')}`;
}

/** Encodes each segment, so that a ref or file name with `?`, `#` or `..` cannot reach another route. */
export function urlPath(path: string): string {
  const segments = path.split('/');
  if (segments.some((segment) => /^\.{1,2}$/.test(segment))) {
    throw new Failure('invalid_target', `${JSON.stringify(path)} has a "." or ".." segment.`);
  }
  return segments.map(encodeURIComponent).join('/');
}
