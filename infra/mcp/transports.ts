import type { EventSourceMessage } from 'eventsource-parser';
import { discard, isEventStream } from './exchange.js';
import type { Exchange } from './exchange.js';
import { eventsOf, parseJson, post, Reply, replyAmong, throwIfSignInNeeded } from './json-rpc.js';
import type { Answer, Message, Transport } from './json-rpc.js';

/** Each message is a POST, answered with JSON or with an event stream. */
export class StreamableHttp implements Transport {
  private session: string | null = null;

  constructor(private readonly exchange: Exchange) {}

  get stateless(): boolean {
    return this.session === null;
  }

  async send(message: Message, headers: Readonly<Record<string, string>>): Promise<Answer> {
    const { exchange } = this;
    const response = await post(exchange, exchange.url, message, { ...headers, ...this.sessionHeader() });
    throwIfSignInNeeded(response);
    if (message.method === 'initialize') this.session = response.headers.get('mcp-session-id');
    const answer = { status: response.status, html: /html/i.test(response.headers.get('content-type') ?? '') };
    if (message.id === undefined) return { ...answer, reply: null };
    const reply = isEventStream(response)
      ? await replyAmong(eventsOf(exchange, response), message.id)
      : parseJson(await exchange.text(response), Reply);
    return { ...answer, reply };
  }

  /** Frees the server's session. A server may refuse, and that is no fault. */
  async end(headers: Readonly<Record<string, string>>): Promise<void> {
    if (this.stateless) return;
    const { exchange } = this;
    const sent = exchange.send(exchange.url, { method: 'DELETE', headers: { ...headers, ...this.sessionHeader() } });
    await exchange.within(exchange.limits.documentMs, sent).then(discard, () => undefined);
  }

  private sessionHeader(): Record<string, string> {
    return this.session === null ? {} : { 'mcp-session-id': this.session };
  }
}

/** The deprecated transport: one long GET carries every reply, and first names the address to post to. */
export class LegacySse implements Transport {
  private constructor(
    private readonly exchange: Exchange,
    private readonly endpoint: URL,
    private readonly events: AsyncIterator<EventSourceMessage>,
  ) {}

  /** Null when the address serves no such stream. */
  static async open(exchange: Exchange): Promise<LegacySse | null> {
    const response = await exchange.send(exchange.url, { headers: { accept: 'text/event-stream' } });
    throwIfSignInNeeded(response);
    if (!response.ok || !isEventStream(response)) return null;
    const events = eventsOf(exchange, response);
    for (let next = await events.next(); !next.done; next = await events.next()) {
      const { event, data } = next.value;
      if (event !== 'endpoint' || !URL.canParse(data, response.url)) continue;
      const endpoint = new URL(data, response.url);
      if (endpoint.origin !== new URL(response.url).origin)
        throw exchange.badReply('named an endpoint on another host');
      return new LegacySse(exchange, endpoint, events);
    }
    return null;
  }

  async send(message: Message, headers: Readonly<Record<string, string>>): Promise<Answer> {
    const response = await post(this.exchange, this.endpoint, message, headers);
    throwIfSignInNeeded(response);
    await discard(response);
    const reply = response.ok && message.id !== undefined ? await replyAmong(this.events, message.id) : null;
    return { status: response.status, html: false, reply };
  }
}
