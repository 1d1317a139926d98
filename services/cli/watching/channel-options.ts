import { NewChannel } from '../../../contracts/http/watchlists.js';
import type { ChannelView, WatchlistView } from '../../../contracts/http/watchlists.js';
import type { ApiClient } from '../connection/api-client.js';
import { note, plain } from '../terminal/output.js';

export interface ChannelOptions {
  readonly list?: string;
  readonly webhook?: string[];
  readonly slack?: string[];
  readonly email?: string[];
}

/** A refusal names the option and never its value, since a URL may be a secret. */
export function channelsOf({ webhook = [], slack = [], email = [] }: ChannelOptions): NewChannel[] {
  const requests = [
    ...webhook.map((url) => ({ type: 'webhook', url })),
    ...slack.map((url) => ({ type: 'slack', url })),
    ...email.flatMap((list) => list.split(/[,;]/)).map((to) => ({ type: 'email', to })),
  ];
  return requests.map((request) => {
    const parsed = NewChannel.safeParse(request);
    if (!parsed.success) throw new Error(`--${request.type}: ${parsed.error.issues[0]?.message}.`);
    return parsed.data;
  });
}

export function channelLines(channels: readonly ChannelView[]): string[] {
  return channels.flatMap(({ type, destination, disabled_reason, secret }) => [
    plain(`  Alerts go by ${type} to ${destination}${disabled_reason ? ` (off: ${disabled_reason})` : ''}`),
    ...(secret ? [`    Its signing secret, shown only now: ${secret}`] : []),
  ]);
}

/** Says what stands between this watchlist and an alert that somebody reads. */
export function adviseOn(client: ApiClient, { channels }: WatchlistView): void {
  if (client.temporary)
    note('No server is running, so nothing is being watched yet. Start one with `stillsafe serve`.');
  if (channels.length === 0) {
    note(
      'Alerts will appear only in `stillsafe alerts`. To be told, add --slack URL, --email ADDRESS or --webhook URL.',
    );
  }
  if (channels.some(({ type }) => type === 'email') && !process.env.STILLSAFE_SMTP_URL) {
    note('Mail goes out only if the server has STILLSAFE_SMTP_URL.');
  }
}
