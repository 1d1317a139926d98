import { Controller } from '@nestjs/common';
import type { Response } from 'express';
import { z } from 'zod';
import { Unsubscription } from '../../../contracts/watchlist.js';
import { Sealer } from '../../../infra/signing/sealer.js';
import { Problem } from '../http/problem.js';
import { Route } from '../http/route.js';
import type { Input, RouteSpec } from '../http/route.js';
import { Watchlists } from './watchlists.js';

const LINK = {
  path: '/v1/unsubscribe/{token}',
  access: 'open',
  params: z.object({ token: z.string().max(1000) }),
} as const;

/** Mail scanners follow links, so opening one changes nothing. */
const ASK = { ...LINK, method: 'GET', summary: "A mail's unsubscribe page" } satisfies RouteSpec;
const CONFIRM = { ...LINK, method: 'POST', summary: 'Unsubscribe in one click (RFC 8058)' } satisfies RouteSpec;

function page(response: Response, body: string): string {
  response.type('html').set({
    'content-security-policy': "default-src 'none'; form-action 'self'; frame-ancestors 'none'",
    'referrer-policy': 'no-referrer',
    'cache-control': 'no-store',
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8"><meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<title>Unsubscribe from Stillsafe</title>
<main>${body}</main>
</html>`;
}

@Controller()
export class UnsubscribeController {
  constructor(
    private readonly sealer: Sealer,
    private readonly watchlists: Watchlists,
  ) {}

  @Route(ASK)
  async ask({ params, response }: Input<typeof ASK>): Promise<string> {
    await this.open(params.token);
    return page(response, '<h1>Stop these alerts?</h1><form method="post"><button>Unsubscribe</button></form>');
  }

  @Route(CONFIRM)
  async confirm({ params, response }: Input<typeof CONFIRM>): Promise<string> {
    const { watchlist, channel } = await this.open(params.token);
    await this.watchlists.switchOff(watchlist, channel, 'The recipient unsubscribed.', 'recipient');
    return page(response, '<h1>Unsubscribed</h1><p>This watchlist will send you no more mail.</p>');
  }

  private async open(token: string): Promise<Unsubscription> {
    try {
      return Unsubscription.parse(JSON.parse(await this.sealer.open(token)));
    } catch {
      throw new Problem(404, 'This unsubscribe link is not valid. Copy the whole of it from the message.');
    }
  }
}
