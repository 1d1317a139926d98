import { createParser } from 'eventsource-parser';
import type { EventSourceMessage } from 'eventsource-parser';
import type { Response } from 'undici';
import { z } from 'zod';
import type { Exchange } from './exchange.js';

export const Reply = z.union([
  z.object({ id: z.unknown(), result: z.record(z.string(), z.unknown()) }),
  z.object({ id: z.unknown().optional(), error: z.object({ code: z.number() }) }),
]);
export type Reply = z.infer<typeof Reply>;

/** The only requests that a probe can make. None of them runs a tool. */
export type Method =
  | 'server/discover'
  | 'initialize'
  | 'tools/list'
  | 'prompts/list'
  | 'resources/list'
  | 'resources/templates/list';

export interface Message {
  readonly id?: number;
  readonly method: Method | 'notifications/initialized';
  readonly params?: object;
}

/** What came back for a message: `reply` is null when the body held no JSON-RPC answer. */
export interface Answer {
  readonly status: number;
  readonly html: boolean;
  readonly reply: Reply | null;
}

export interface Transport {
  send(message: Message, headers: Readonly<Record<string, string>>): Promise<Answer>;
}

/** The server wants credentials. `challenge` is its `WWW-Authenticate` header. */
export class SignInNeeded extends Error {
  constructor(readonly challenge: string) {
    super('The server needs credentials.');
  }
}

/** A bare 403 is more often a firewall than a request to sign in. */
export function throwIfSignInNeeded({ status, headers }: Response): void {
  const challenge = headers.get('www-authenticate');
  const fromApi = challenge !== null || headers.get('content-type')?.includes('json');
  if (status === 401 || (status === 403 && fromApi)) throw new SignInNeeded(challenge ?? '');
}

export function parseJson<T>(text: string | null, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(text ?? ''));
  } catch {
    return null;
  }
}

export async function* eventsOf(exchange: Exchange, response: Response): AsyncGenerator<EventSourceMessage> {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  for await (const chunk of exchange.chunks(response)) {
    parser.feed(chunk);
    yield* events.splice(0);
  }
}

/** Reads past notifications and the server's own requests, and leaves the stream open. */
export async function replyAmong(events: AsyncIterator<EventSourceMessage>, id: number): Promise<Reply | null> {
  for (let next = await events.next(); !next.done; next = await events.next()) {
    const reply = parseJson(next.value.data, Reply);
    if (reply?.id === id) return reply;
  }
  return null;
}

export function post(exchange: Exchange, url: URL, message: Message, headers: object): Promise<Response> {
  return exchange.send(url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', ...message }),
  });
}
