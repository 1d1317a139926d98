import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import type { Alert, MessageType } from '../../contracts/alert.js';

export interface Received {
  readonly path: string;
  readonly headers: Record<string, string>;
  readonly body: string;
  /** The status that it was answered with. */
  readonly status: number;
  /** `Date.now()` when its body had arrived. */
  readonly at: number;
}

interface Reply {
  readonly status: number;
  readonly headers?: Record<string, string>;
  readonly body?: string;
}

/**
 * A webhook or Slack endpoint on loopback. The server under test needs `STILLSAFE_ALLOW_HOSTS=127.0.0.1`.
 * Give each watchlist its own path, and one receiver serves a whole suite.
 */
export class Receiver {
  /** Every request, refused ones too. */
  readonly requests: Received[] = [];
  private readonly scripted = new Map<string, Reply[]>();
  private readonly stalls = new Map<string, Promise<void>>();
  private readonly server = createServer((request, response) => void this.answer(request, response));
  private port = 0;

  static async start(): Promise<Receiver> {
    const receiver = new Receiver();
    await receiver.up();
    return receiver;
  }

  url(path = '/'): string {
    return `http://127.0.0.1:${this.port}${path}`;
  }

  /** Listens, on the same port as before if it was down. */
  async up(): Promise<void> {
    await once(this.server.listen(this.port, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
  }

  /** Refuses connections until `up`. */
  async down(): Promise<void> {
    if (!this.server.listening) return;
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  stop(): Promise<void> {
    return this.down();
  }

  /** Answers the next requests to `path` with these replies, and later ones with 200. */
  script(path: string, ...replies: Reply[]): void {
    this.scripted.set(path, replies);
  }

  /** Records requests to `path` but leaves them unanswered until the returned function is called. */
  stall(path: string): () => void {
    let release = (): void => undefined;
    this.stalls.set(path, new Promise((resolve) => (release = resolve)));
    return release;
  }

  /** The requests to `path` that were answered with success, in order. */
  accepted(path = '/'): Received[] {
    return this.requests.filter((request) => request.path === path && request.status < 300);
  }

  /** The alerts accepted at `path`, of one type if given. It throws unless each verifies with the channel's secret. */
  alerts(path: string, secret: string, type?: MessageType): Alert[] {
    return this.accepted(path)
      .map(({ body, headers }) => new Webhook(secret).verify(body, headers) as Alert)
      .filter((alert) => type === undefined || alert.type === type);
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const path = request.url ?? '/';
    const reply = this.scripted.get(path)?.shift() ?? { status: 200, body: 'ok' };
    const headers = request.headers as Record<string, string>;
    this.requests.push({ path, headers, body, status: reply.status, at: Date.now() });
    await this.stalls.get(path);
    response.writeHead(reply.status, reply.headers).end(reply.body);
  }
}
