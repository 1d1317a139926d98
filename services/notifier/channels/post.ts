import type { Outbound } from '../../../infra/http/outbound.js';
import { retryAtOf } from '../../../infra/http/retry-after.js';
import type { Reply } from '../domain/schedule.js';
import { SEND_TIMEOUT_MS } from './sender.js';

type Refusal = Exclude<Reply['kind'], 'accepted'>;

export interface Post {
  readonly url: string;
  readonly body: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** The statuses that mean something other than "try again later". */
  readonly refusals: Readonly<Record<number, Refusal>>;
}

/** No redirect is followed and no reply is read: either could take a secret somewhere that it should not go. */
export async function post(outbound: Outbound, request: Post, stopping: AbortSignal): Promise<Reply> {
  const timeout = AbortSignal.timeout(SEND_TIMEOUT_MS);
  try {
    const response = await outbound.fetchUntrusted(request.url, {
      method: 'POST',
      body: request.body,
      headers: { 'content-type': 'application/json', ...request.headers },
      redirect: 'manual',
      signal: AbortSignal.any([stopping, timeout]),
    });
    await response.body?.cancel().catch(() => undefined);
    if (response.ok) return { kind: 'accepted' };
    return {
      kind: request.refusals[response.status] ?? 'unavailable',
      error: `The receiver answered ${response.status}.`,
      retryAt: retryAtOf(response.headers.get('retry-after')),
    };
  } catch (error) {
    if (!timeout.aborted) throw error;
    return { kind: 'unavailable', error: `The receiver did not answer within ${SEND_TIMEOUT_MS / 1000} s.` };
  }
}
