import type { Alert } from '../../../contracts/alert.js';
import type { Channel } from '../../../contracts/watchlist.js';
import type { Reply } from '../domain/schedule.js';

export const SEND_TIMEOUT_MS = 20_000;

export interface Message {
  /** The same on every try, so that a receiver can drop a repeat. */
  readonly id: string;
  readonly watchlist: string;
  /** One alert, unless this is a digest. */
  readonly alerts: readonly Alert[];
  readonly digestAt: string | null;
}

/** One type of channel. An error that it throws is retried like an unavailable receiver. */
export interface Sender {
  /** How long to leave between two messages to one channel. */
  readonly pauseMs?: number;
  send(channel: Channel, message: Message, stopping: AbortSignal): Promise<Reply>;
}
