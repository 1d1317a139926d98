import { text } from 'node:stream/consumers';
import type { z } from 'zod';
import { inMib } from '../archive/limits.js';
import { Failure, messageOf } from '../failure.js';
import { retryAtOf } from '../http/retry-after.js';

/** A package registry's answer, whichever HTTP client got it. */
export interface Reply {
  readonly status: number;
  readonly host: string;
  readonly headers: { get(name: string): string | null };
  readonly body: AsyncIterable<Uint8Array> | null;
}

const MAX_DOCUMENT_BYTES = 128 << 20;

/** The failure that an HTTP status stands for. `what` names the thing that was asked for. */
export function refusal(status: number, host: string, what: string, retryAfter: string | null = null): Failure {
  if (status === 404 || status === 410)
    return new Failure('not_found', `${what} was not found on ${host} (${status}).`);
  if (status === 401 || status === 403) {
    return new Failure('unauthorized', `${host} refused access to ${what} (${status}). Check the credentials for it.`);
  }
  if (status === 429)
    return new Failure('rate_limited', `${host} is rate-limiting requests (429). Try again later.`, {
      retryAt: retryAtOf(retryAfter),
    });
  if (status >= 500)
    return new Failure('unreachable', `The registry ${host} is unavailable: it answered ${status} for ${what}.`);
  return new Failure('bad_response', `${host} answered ${status} for ${what}.`);
}

/** The body, refused as soon as it is known to pass `maxBytes`. */
export async function* chunksOf(reply: Reply, what: string, maxBytes: number): AsyncGenerator<Uint8Array> {
  const declared = Number(reply.headers.get('content-length'));
  let size = 0;
  try {
    for await (const chunk of reply.body ?? []) {
      size += chunk.length;
      if (Math.max(size, declared) > maxBytes) break;
      yield chunk;
    }
  } catch (error) {
    throw new Failure('unreachable', `The download of ${what} from ${reply.host} was truncated: ${messageOf(error)}.`);
  }
  if (Math.max(size, declared) > maxBytes) {
    throw new Failure('too_large', `${what} is too large: the download size limit is ${inMib(maxBytes)}.`);
  }
}

export async function textOf(reply: Reply, what: string): Promise<string> {
  return text(chunksOf(reply, what, MAX_DOCUMENT_BYTES));
}

export function parseDocument<T>(body: string, schema: z.ZodType<T>, host: string, what: string): T {
  try {
    return schema.parse(JSON.parse(body));
  } catch {
    throw new Failure('bad_response', `${host} sent a malformed reply for ${what}. Check the registry's address.`);
  }
}
