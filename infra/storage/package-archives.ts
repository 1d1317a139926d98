import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Digest } from '../../contracts/primitives.js';
import type { Database } from '../database/database.js';
import { saveVerified } from '../registries/download.js';
import type { ListedArchive } from '../registries/download.js';
import type { ArtifactStore } from './artifact-store.js';

export interface StoredArchive {
  /** In the artifact store. */
  readonly digest: Digest;
  readonly bytes: number;
}

/** A claim that is not renewed for this long was a process's that has died. */
const CLAIM_SECONDS = 6;
const RENEW_MS = 2000;
const POLL_MS = 100;

/** Dependencies' archives, each downloaded once for all services and processes, and found by its listed digest. */
export class PackageArchives {
  private readonly underWay = new Map<Digest, Promise<StoredArchive>>();

  constructor(
    private readonly db: Database,
    private readonly artifacts: ArtifactStore,
  ) {}

  async store(listed: ListedArchive): Promise<StoredArchive> {
    const path = join(tmpdir(), `stillsafe-archive-${randomUUID()}`);
    return this.obtain(listed, () => this.download(listed, path)).finally(() => rm(path, { force: true }));
  }

  async saveTo(listed: ListedArchive, path: string): Promise<StoredArchive> {
    let saved = false;
    const stored = await this.obtain(listed, () => {
      saved = true;
      return this.download(listed, path);
    });
    if (!saved) await this.artifacts.saveTo(stored.digest, path);
    return stored;
  }

  private obtain({ expected }: ListedArchive, download: () => Promise<StoredArchive>): Promise<StoredArchive> {
    if (!expected) return download();
    const others = this.underWay.get(expected);
    // A lockfile may give a true digest a false address, which must not fail those who have the right one.
    if (others) return others.catch(() => this.heldOrClaimed(expected, download));
    const own = this.heldOrClaimed(expected, download).finally(() => this.underWay.delete(expected));
    this.underWay.set(expected, own);
    return own;
  }

  private async heldOrClaimed(listed: Digest, download: () => Promise<StoredArchive>): Promise<StoredArchive> {
    for (; ; await setTimeout(POLL_MS)) {
      const held = await this.db.cacheRow<StoredArchive>(
        `update cache.artifacts a set used_at = now() from cache.package_archives p
         where p.listed = $1 and a.digest = p.digest`,
        [listed],
        'p.digest, p.bytes',
      );
      if (held) return { digest: held.digest, bytes: held.bytes };
      const claimed = await this.db.cacheRow(
        `insert into cache.package_archives as p values ($1, null, null, now())
         on conflict (listed) do update set digest = null, claimed_at = now()
         where p.claimed_at < now() - make_interval(secs => $2)`,
        [listed, CLAIM_SECONDS],
      );
      if (claimed) return this.whileClaimed(listed, download);
    }
  }

  private async whileClaimed(listed: Digest, download: () => Promise<StoredArchive>): Promise<StoredArchive> {
    const renew = (): Promise<void> =>
      this.db.run('update cache.package_archives set claimed_at = now() where listed = $1', [listed]);
    const renewing = setInterval(() => void renew().catch(() => undefined), RENEW_MS);
    try {
      return await download();
    } catch (error) {
      await this.db.run('delete from cache.package_archives where listed = $1 and digest is null', [listed]);
      throw error;
    } finally {
      clearInterval(renewing);
    }
  }

  /** What was listed with no digest can be found again by its sha256. */
  private async download(listed: ListedArchive, path: string): Promise<StoredArchive> {
    const { digest, bytes } = await saveVerified(await listed.fetch(), listed, path);
    await this.artifacts.putFile(path);
    await this.db.cacheRow(
      `insert into cache.package_archives values ($1, $2, $3, now())
       on conflict (listed) do update set digest = $2, bytes = $3, claimed_at = now()`,
      [listed.expected ?? digest, digest, bytes],
    );
    return { digest, bytes };
  }
}
