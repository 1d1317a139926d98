import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import type { z } from 'zod';
import type { Digest } from '../../contracts/primitives.js';
import type { Database } from '../database/database.js';
import { canonicalJson, digestOf } from '../signing/digest.js';

/** Evidence and attestations by digest, kept for ever and stored as bytes so that nothing reorders them. */
export class EvidenceStore {
  private readonly recent = new LRUCache<Digest, string>({ maxSize: 16 << 20, sizeCalculation: (text) => text.length });

  constructor(private readonly db: Database) {}

  put(value: unknown): Promise<Digest> {
    return this.putText(canonicalJson(value));
  }

  async get<T>(digest: Digest, schema: z.ZodType<T>): Promise<T> {
    return schema.parse(JSON.parse(await this.getText(digest)));
  }

  async putText(text: string): Promise<Digest> {
    const digest = digestOf(text);
    await this.db.run('insert into evidence values ($1, $2) on conflict do nothing', [digest, deflateRawSync(text)]);
    this.recent.set(digest, text);
    return digest;
  }

  async getText(digest: Digest): Promise<string> {
    const cached = this.recent.get(digest);
    if (cached) return cached;
    const row = await this.db.row<{ body: Buffer }>('select body from evidence where digest = $1', [digest]);
    if (!row) throw new Error(`The evidence store has no ${digest}.`);
    const text = inflateRawSync(row.body).toString();
    if (digestOf(text) !== digest) throw new Error(`The stored evidence ${digest} has been altered.`);
    this.recent.set(digest, text);
    return text;
  }
}
