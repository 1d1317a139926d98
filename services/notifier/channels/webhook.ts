import { Injectable } from '@nestjs/common';
import { Webhook } from 'standardwebhooks';
import type { Channel } from '../../../contracts/watchlist.js';
import { Outbound } from '../../../infra/http/outbound.js';
import { Sealer } from '../../../infra/signing/sealer.js';
import type { Reply } from '../domain/schedule.js';
import { post } from './post.js';
import type { Message, Sender } from './sender.js';

const REFUSALS = { 400: 'refused', 410: 'gone', 413: 'refused', 415: 'refused', 422: 'refused' } as const;

/** Standard Webhooks. */
@Injectable()
export class WebhookSender implements Sender {
  constructor(
    private readonly outbound: Outbound,
    private readonly sealer: Sealer,
  ) {}

  async send(channel: Channel, { id, alerts, digestAt }: Message, stopping: AbortSignal): Promise<Reply> {
    const body = JSON.stringify(
      digestAt ? { type: 'alerts.digest', timestamp: digestAt, data: { alerts } } : alerts[0],
    );
    const now = new Date();
    const signatures = await Promise.all(
      channel.secrets
        .filter(({ expires_at }) => expires_at === null || new Date(expires_at) > now)
        .map(async ({ sealed }) => new Webhook(await this.sealer.open(sealed)).sign(id, now, body)),
    );
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': signatures.join(' '),
    };
    const url = await this.sealer.open(channel.address);
    return post(this.outbound, { url, body, headers, refusals: REFUSALS }, stopping);
  }
}
