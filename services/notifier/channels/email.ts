import { Inject, Injectable } from '@nestjs/common';
import { z } from 'zod';
import type { Channel, Unsubscription } from '../../../contracts/watchlist.js';
import { SETTINGS } from '../../../infra/config/settings.js';
import type { Settings } from '../../../infra/config/settings.js';
import { messageOf } from '../../../infra/failure.js';
import { Sealer } from '../../../infra/signing/sealer.js';
import { letterOf } from '../domain/letter.js';
import { mailMessage } from '../domain/mail-message.js';
import type { Reply } from '../domain/schedule.js';
import { SEND_TIMEOUT_MS } from './sender.js';
import type { Message, Sender } from './sender.js';

/** The server will never take this recipient or this message. A failed sign-in, by contrast, can be mended. */
const Bounce = z.object({ responseCode: z.int().min(500), command: z.enum(['RCPT TO', 'DATA']) });

@Injectable()
export class EmailSender implements Sender {
  constructor(
    private readonly sealer: Sealer,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async send(channel: Channel, message: Message): Promise<Reply> {
    const { STILLSAFE_SMTP_URL: url, STILLSAFE_MAIL_FROM: from } = this.settings;
    if (!url) return { kind: 'unavailable', error: 'No mail server is set. Set STILLSAFE_SMTP_URL and restart.' };
    const unsubscribe = await this.unsubscribeLink({ watchlist: message.watchlist, channel: channel.id });
    const { createTransport } = await import('nodemailer');
    const transport = createTransport({
      url,
      connectionTimeout: SEND_TIMEOUT_MS,
      greetingTimeout: SEND_TIMEOUT_MS,
      socketTimeout: SEND_TIMEOUT_MS,
    });
    try {
      await transport.sendMail({
        ...mailMessage(letterOf(message.alerts, message.digestAt !== null), unsubscribe),
        from,
        to: { name: '', address: await this.sealer.open(channel.address) },
        messageId: `<${message.id}@stillsafe>`,
        headers: {
          'Auto-Submitted': 'auto-generated',
          ...(unsubscribe && {
            'List-Unsubscribe': { prepared: true, value: `<${unsubscribe}>` },
            'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
          }),
        },
      });
      return { kind: 'accepted' };
    } catch (error) {
      return { kind: Bounce.safeParse(error).success ? 'rejected' : 'unavailable', error: messageOf(error) };
    } finally {
      transport.close();
    }
  }

  private async unsubscribeLink(unsubscription: Unsubscription): Promise<string | undefined> {
    const base = this.settings.STILLSAFE_PUBLIC_URL;
    return base && `${base}/v1/unsubscribe/${await this.sealer.seal(JSON.stringify(unsubscription))}`;
  }
}
