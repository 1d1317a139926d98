import type { Response } from 'undici';
import { Failure } from '../failure.js';
import type { Outbound } from '../http/outbound.js';

export interface ProbeLimits {
  /** The longest wait for one answer. */
  readonly replyMs: number;
  /** The longest wait for robots.txt or one OAuth document. */
  readonly documentMs: number;
  readonly totalMs: number;
  readonly totalBytes: number;
}

export const PROBE_LIMITS: ProbeLimits = { replyMs: 10_000, documentMs: 3000, totalMs: 25_000, totalBytes: 8 << 20 };

const MAX_REDIRECTS = 4;
const REDIRECTS = [301, 302, 303, 307, 308];

interface Request {
  readonly method?: 'POST' | 'DELETE';
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
}

/** The HTTP of one probe, within one budget of time and bytes. */
export class Exchange {
  private readonly ended = new AbortController();
  private readonly deadline: number;
  private bytes = 0;

  /** `credentials` go to the origin of `url` and nowhere else. */
  constructor(
    private readonly outbound: Outbound,
    readonly url: URL,
    private readonly credentials: Readonly<Record<string, string>>,
    readonly limits: ProbeLimits,
  ) {
    this.deadline = Date.now() + limits.totalMs;
  }

  async send(url: URL, request: Request): Promise<Response> {
    const { signal } = this.ended;
    for (let hop = 0, at = url; hop <= MAX_REDIRECTS; hop++) {
      const headers = { ...(at.origin === this.url.origin && this.credentials), ...request.headers };
      const response = await this.outbound.fetchUntrusted(at, { ...request, headers, signal, redirect: 'manual' });
      const location = response.headers.get('location');
      if (!REDIRECTS.includes(response.status) || location === null) return response;
      await discard(response);
      if (!URL.canParse(location, at.href)) throw this.badReply('redirected to something that is not a URL');
      at = new URL(location, at);
    }
    throw this.badReply(`redirected more than ${MAX_REDIRECTS} times`);
  }

  /** A body as it arrives, counted against the budget. */
  async *chunks(response: Response): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    try {
      for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
        if ((this.bytes += chunk.length) > this.limits.totalBytes) break;
        yield decoder.decode(chunk, { stream: true });
      }
    } catch {
      throw new Failure('unreachable', `${this.url.host} cut its reply off.`);
    }
    if (this.bytes > this.limits.totalBytes) {
      throw new Failure('too_large', `${this.url.host} sent more than the limit of ${this.limits.totalBytes} bytes.`);
    }
  }

  async text(response: Response): Promise<string> {
    let text = '';
    for await (const chunk of this.chunks(response)) text += chunk;
    return text;
  }

  /** Gives up on `work` after `ms`, or at the probe's deadline. `close` then frees what it still holds. */
  async within<T>(ms: number, work: Promise<T>): Promise<T> {
    const left = this.deadline - Date.now();
    const problem =
      left < ms ? `did not finish within ${this.limits.totalMs / 1000} s` : `did not answer within ${ms / 1000} s`;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const fail = (): void => reject(new Failure('unreachable', `${this.url.host} ${problem}.`));
      timer = setTimeout(fail, Math.max(0, Math.min(ms, left)));
    });
    try {
      return await Promise.race([work, late]);
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.ended.abort();
  }

  badReply(what: string): Failure {
    return new Failure('bad_response', `${this.url.host} ${what}.`);
  }
}

export async function discard(response: Response): Promise<void> {
  await response.body?.cancel().catch(() => undefined);
}

export function isEventStream(response: Response): boolean {
  return /^text\/event-stream/i.test(response.headers.get('content-type') ?? '');
}
