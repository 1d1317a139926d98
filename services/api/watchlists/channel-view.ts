import type { ChannelView } from '../../../contracts/http/watchlists.js';
import type { Channel } from '../../../contracts/watchlist.js';

/** Nothing sealed is ever shown. Pass `secret` only in the reply that made it. */
export function channelView({ id, type, destination, disabled }: Channel, secret?: string): ChannelView {
  return { id, type, destination, enabled: disabled === null, disabled_reason: disabled, secret };
}
