import { Inject, Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { RequestInit } from 'undici';
import { z } from 'zod';
import chunk from 'lodash-es/chunk.js';
import type { PackageVersion } from '../../contracts/target.js';
import { SETTINGS } from '../../infra/config/settings.js';
import type { Settings } from '../../infra/config/settings.js';
import { Failure } from '../../infra/failure.js';
import { Outbound, readBody } from '../../infra/http/outbound.js';
import { packageId } from '../../infra/osv/domain/ecosystem.js';
import { affects } from '../../infra/osv/domain/ranges.js';
import { OsvMirror } from '../../infra/osv/mirror.js';
import { Bucket } from './bucket.js';
import { Importer } from './importer.js';
import { MirrorStore } from './mirror-store.js';

const OSV_API = 'https://api.osv.dev';
const QUERIES_A_REQUEST = 1000;
const MAX_REPLY_BYTES = 32 << 20;
const MOST_PAGES = 20;
const FETCHES_AT_ONCE = 16;

const Reply = z.object({
  results: z.array(
    z.object({
      vulns: z.array(z.object({ id: z.string(), modified: z.string().default('') })).default([]),
      next_page_token: z.string().optional(),
    }),
  ),
});

interface Query {
  readonly package: { readonly ecosystem: string; readonly name: string };
  readonly version: string;
  readonly page_token?: string;
}

/**
 * OSV's query API, for checks that come before the export has loaded. It only tells which records to fetch. They go
 * into the mirror and are judged there, so the answer does not change when the export takes over.
 */
@Injectable()
export class QueryApi {
  /** A mirror's operator chose it so that OSV itself is not asked, unless they also name an API. */
  readonly available: boolean;
  private readonly base: string;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly outbound: Outbound,
    private readonly bucket: Bucket,
    private readonly mirror: OsvMirror,
    private readonly store: MirrorStore,
    private readonly importer: Importer,
  ) {
    this.available = bucket.isDefault || settings.STILLSAFE_OSV_API_URL !== undefined;
    this.base = settings.STILLSAFE_OSV_API_URL ?? OSV_API;
  }

  /** Makes the mirror right about these packages of one folder. It names each of them to OSV. */
  async refresh(folder: string, packages: readonly PackageVersion[]): Promise<void> {
    await this.store.follow(folder, this.bucket.origin);
    const listed = await this.query(packages);
    const held = await this.store.held(folder, [...listed.keys()]);
    const due = [...listed].filter(([id, modified]) => held.get(id)?.modified !== modified).map(([id]) => id);
    // What the mirror matches and OSV no longer does has been withdrawn or narrowed.
    const live = await this.mirror.liveAdvisories(packages);
    const matched = packages.flatMap((pkg) => (live.get(packageId(pkg)) ?? []).filter((each) => affects(each, pkg)));
    const dropped = matched.map(({ id }) => id).filter((id) => !listed.has(id));

    const { readRecord } = await import('./domain/read-record.js');
    const records = await pLimit(FETCHES_AT_ONCE).map(new Set([...due, ...dropped]), async (id) => {
      const record = readRecord(await this.request(`/v1/vulns/${encodeURIComponent(id)}`), folder);
      if (!record) throw new Failure('bad_response', `OSV's API gave a malformed record for ${id}.`);
      return record;
    });
    await this.importer.take(folder, records, true);
  }

  /** When each record that affects any of the packages was last modified. */
  private async query(packages: readonly PackageVersion[]): Promise<Map<string, number>> {
    const listed = new Map<string, number>();
    const all = packages.map(({ ecosystem, name, version }): Query => ({ package: { ecosystem, name }, version }));
    for (let queries of chunk(all, QUERIES_A_REQUEST)) {
      for (let page = 0; queries.length > 0; page++) {
        const init = {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify({ queries }),
        };
        const { results } = Reply.parse(JSON.parse((await this.request('/v1/querybatch', init)).toString()));
        if (results.length !== queries.length || page === MOST_PAGES) {
          throw new Failure('bad_response', "OSV's API did not answer every query.");
        }
        for (const { id, modified } of results.flatMap(({ vulns }) => vulns)) listed.set(id, Date.parse(modified));
        queries = queries
          .map((query, index) => ({ ...query, page_token: results[index]?.next_page_token }))
          .filter(({ page_token }) => page_token);
      }
    }
    return listed;
  }

  private async request(path: string, init?: RequestInit): Promise<Buffer> {
    const signal = AbortSignal.any([this.bucket.signal]);
    const response = await this.outbound.fetchSource('osv', this.base + path, { ...init, signal });
    const body = await readBody(response, MAX_REPLY_BYTES);
    if (!response.ok) throw new Failure('unreachable', `OSV's API answered ${response.status}.`);
    return body;
  }
}
