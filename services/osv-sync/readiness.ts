import { Inject, Injectable } from '@nestjs/common';
import { SETTINGS } from '../../infra/config/settings.js';
import type { Settings } from '../../infra/config/settings.js';
import { messageOf } from '../../infra/failure.js';
import { orderOf } from '../../infra/osv/domain/ecosystem.js';
import type { Holding } from '../../infra/osv/domain/holdings.js';
import { OsvMirror } from '../../infra/osv/mirror.js';
import { log } from '../../infra/telemetry/log.js';
import { Bucket } from './bucket.js';
import { QueryApi } from './query-api.js';
import { Synchroniser } from './synchroniser.js';

/** A check brings the mirror up to date itself if the schedule has not done so for this long. */
const RECENT_MS = 5 * 60_000;

/** After a failure, checks go without for this long rather than each waiting on a source that is down. */
const RETRY_MS = 60_000;

/** Gets the mirror ready to answer for a release. */
@Injectable()
export class Readiness {
  private readonly startedAt = Date.now();

  constructor(
    @Inject(SETTINGS) private readonly settings: Settings,
    private readonly bucket: Bucket,
    private readonly mirror: OsvMirror,
    private readonly api: QueryApi,
    private readonly synchroniser: Synchroniser,
  ) {}

  /** Says which form of OSV the answer will rest on. */
  async prepare(folder: string, holdings: readonly Holding[]): Promise<'mirror' | 'api'> {
    if (!orderOf(folder)) return 'mirror';
    const state = (await this.mirror.states()).get(folder);
    if (this.isWithin(RECENT_MS, state?.synced_at)) return 'mirror';
    if (this.api.available && !holdings.some((held) => held.private) && (await this.askApi(folder, holdings))) {
      // A command would end long before the export had loaded.
      if (!this.settings.oneShot) void this.synchroniser.sync(folder);
      return 'api';
    }
    if (state?.absent || !this.isWithin(RETRY_MS, state?.tried_at)) await this.synchroniser.sync(folder);
    this.bucket.signal.throwIfAborted();
    return 'mirror';
  }

  /** Nothing from before this process counts: the source may have moved on, or been replaced, since. */
  private isWithin(span: number, time: string | null | undefined): boolean {
    return Date.parse(time ?? '') >= Math.max(this.startedAt, Date.now() - span);
  }

  private async askApi(folder: string, holdings: readonly Holding[]): Promise<boolean> {
    try {
      await this.api.refresh(
        folder,
        holdings.map((held) => held.package),
      );
      return true;
    } catch (error) {
      log.warn(`Waiting for OSV's ${folder} export, as its API did not answer. ${messageOf(error)}`);
      return false;
    }
  }
}
