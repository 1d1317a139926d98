import { Injectable } from '@nestjs/common';
import type { Channel } from '../../../contracts/watchlist.js';
import { Outbound } from '../../../infra/http/outbound.js';
import { Sealer } from '../../../infra/signing/sealer.js';
import { letterOf } from '../domain/letter.js';
import type { Reply } from '../domain/schedule.js';
import { slackMessage } from '../domain/slack-message.js';
import { post } from './post.js';
import type { Message, Sender } from './sender.js';

const REFUSALS = { 400: 'rejected', 403: 'rejected', 404: 'rejected', 410: 'gone' } as const;

/** Slack's incoming webhooks, which take one message a second. */
@Injectable()
export class SlackSender implements Sender {
  readonly pauseMs = 1000;

  constructor(
    private readonly outbound: Outbound,
    private readonly sealer: Sealer,
  ) {}

  async send(channel: Channel, { alerts, digestAt }: Message, stopping: AbortSignal): Promise<Reply> {
    const body = JSON.stringify(slackMessage(letterOf(alerts, digestAt !== null)));
    return post(this.outbound, { url: await this.sealer.open(channel.address), body, refusals: REFUSALS }, stopping);
  }
}
