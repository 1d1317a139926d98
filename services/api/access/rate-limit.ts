import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { SETTINGS } from '../../../infra/config/settings.js';
import type { Settings } from '../../../infra/config/settings.js';
import { Problem } from '../http/problem.js';

/** Requests a minute for each caller, counted by each replica on its own. */
@Injectable()
export class RateLimit {
  private readonly counts = new LRUCache<string, number>({ max: 100_000, ttl: 60_000, noUpdateTTL: true });

  constructor(@Inject(SETTINGS) private readonly settings: Settings) {}

  count(who: string): void {
    const limit = this.settings.STILLSAFE_RATE_LIMIT;
    const made = (this.counts.get(who) ?? 0) + 1;
    this.counts.set(who, made);
    if (limit === 0 || made <= limit) return;
    const seconds = Math.max(1, Math.ceil(this.counts.getRemainingTTL(who) / 1000));
    throw new Problem(429, `The limit is ${limit} requests a minute. Try again in ${seconds} s.`, {
      'retry-after': String(seconds),
    });
  }
}
