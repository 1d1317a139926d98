import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { Digest } from '../../contracts/primitives.js';
import type { Database } from '../database/database.js';
import { digestOf } from '../signing/digest.js';

const CHUNK_BYTES = 1 << 20;

/** A download that a check still needs has gone, as it has after a restore. */
export class ArtifactLost extends Error {
  constructor(digest: Digest) {
    super(`The artifact cache no longer holds ${digest}.`);
  }
}

/** Downloaded archives by sha256. They are in the database because services share no disk. It is a cache. */
export class ArtifactStore {
  constructor(private readonly db: Database) {}

  put(bytes: Buffer): Promise<Digest> {
    return this.store(digestOf(bytes), function* () {
      for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
    });
  }

  async putFile(path: string): Promise<Digest> {
    const chunks = (): AsyncIterable<Buffer> => createReadStream(path, { highWaterMark: CHUNK_BYTES });
    const hash = createHash('sha256');
    for await (const chunk of chunks()) hash.update(chunk);
    return this.store(`sha256:${hash.digest('hex')}`, chunks);
  }

  /** Also marks it as used, which keeps it in the cache. */
  async has(digest: Digest): Promise<boolean> {
    const sql = 'update cache.artifacts set used_at = now() where digest = $1';
    return (await this.db.cacheRow(sql, [digest])) !== undefined;
  }

  get(digest: Digest): Promise<Buffer> {
    return buffer(this.read(digest));
  }

  saveTo(digest: Digest, path: string): Promise<void> {
    return writeFile(path, this.read(digest));
  }

  /** Drops the least recently used past `maxBytes`. What was used in the last hour stays: a check may still need it. */
  async trim(maxBytes: number): Promise<void> {
    await this.db.run(
      `with ranked as (select digest, sum(size) over (order by used_at desc, digest) as total from cache.artifacts),
       dropped as (
         delete from cache.artifacts a using ranked
         where a.digest = ranked.digest and total > $1 and used_at < now() - interval '1 hour' returning a.digest)
       delete from cache.artifact_chunks where digest in (select digest from dropped)`,
      [maxBytes],
    );
  }

  private async *read(digest: Digest): AsyncGenerator<Buffer> {
    const wasWhole = await this.has(digest);
    const hash = createHash('sha256');
    for (let index = 0; ; index++) {
      const chunk = await this.db.row<{ bytes: Buffer }>(
        'select bytes from cache.artifact_chunks where digest = $1 and index = $2',
        [digest, index],
      );
      if (!chunk) break;
      hash.update(chunk.bytes);
      yield chunk.bytes;
    }
    if (`sha256:${hash.digest('hex')}` === digest) return;
    // What is left of a damaged one would keep a new download from being stored.
    await this.db.run(
      `with dropped as (delete from cache.artifacts where digest = $1 and $2 returning digest)
       delete from cache.artifact_chunks where digest in (select digest from dropped)`,
      [digest, wasWhole],
    );
    throw new ArtifactLost(digest);
  }

  /** Chunks commit one by one, so that a large archive never holds the database. The last row says it is whole. */
  private async store(digest: Digest, chunks: () => Iterable<Buffer> | AsyncIterable<Buffer>): Promise<Digest> {
    if (await this.has(digest)) return digest;
    let index = 0;
    let size = 0;
    for await (const chunk of chunks()) {
      const sql = 'insert into cache.artifact_chunks values ($1, $2, $3) on conflict do nothing';
      await this.db.cacheRow(sql, [digest, index++, chunk]);
      size += chunk.length;
    }
    await this.db.cacheRow('insert into cache.artifacts values ($1, $2, now()) on conflict do nothing', [digest, size]);
    return digest;
  }
}
