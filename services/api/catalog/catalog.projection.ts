import { Controller } from '@nestjs/common';
import { decodeJwt } from 'jose';
import type { DomainEvent, EventData } from '../../../contracts/events/index.js';
import { Release } from '../../../contracts/evidence/release.js';
import { Listing, OFFICIAL_META } from '../../../contracts/listing.js';
import type { SignedVerdict } from '../../../contracts/verdict.js';
import { Projection } from '../../../infra/bus/handlers.js';
import { Database } from '../../../infra/database/database.js';
import { EvidenceStore } from '../../../infra/stores/evidence-store.js';
import { parseTarget } from '../../../infra/targets/parse-target.js';

const DESCRIPTION_LENGTH = 300;

@Controller()
export class CatalogProjection {
  constructor(
    private readonly db: Database,
    private readonly store: EvidenceStore,
  ) {}

  @Projection('verdict.published')
  async published({ data }: DomainEvent<'verdict.published'>): Promise<void> {
    if (!data.current) return;
    // A re-score changes only the answer, and thousands come at once.
    if (data.check_id === null && (await this.answer(data))) return;
    await this.describe(data);
    await this.answer(data);
  }

  @Projection('listing.seen')
  async listed({ data }: DomainEvent<'listing.seen'>): Promise<void> {
    const { server, _meta } = await this.store.get(data.listing, Listing);
    const { status, isLatest = true } = _meta?.[OFFICIAL_META] ?? {};
    if (!isLatest) return;
    await this.db.run(
      `insert into api.catalog (tool, surface, listed, description, version) values ($1, 'mcp-registry', $2, $3, $4)
       on conflict (tool) do update
       set listed = $2, description = $3, version = case when catalog.decision is null then $4 else catalog.version end`,
      [data.tool, status !== 'deleted', server.description?.slice(0, DESCRIPTION_LENGTH) ?? null, server.version],
    );
  }

  /** A server that opts out stays listed, with no score or claim. */
  @Projection('probe.completed')
  async probed({ data }: DomainEvent<'probe.completed'>): Promise<void> {
    const optedOut = data.report.status === 'opted_out';
    await this.db.run(
      `insert into api.catalog (tool, surface, listed, private) values ($1, 'mcp', true, $2) on conflict (tool)
       do update set listed = true, private = $2 or (catalog.private and catalog.decision is not null)`,
      [data.tool, data.private || data.authenticated],
    );
    if (!optedOut) return;
    await this.db.run(
      `update api.catalog set release = null, artifact_digest = null, decision = null, decision_reason = null,
         decision_final = null, trust_score = null, checked_at = null where tool = $1`,
      [data.tool],
    );
  }

  /** It is on a stream of its own, so it may come before the tool's first verdict and make a row that is not shown. */
  @Projection('adoption.measured')
  async measured({ data: { tool, adoption } }: DomainEvent<'adoption.measured'>): Promise<void> {
    await this.db.run(
      `insert into api.catalog (tool, surface, adoption, reach) values ($1, $2, $3, $4)
       on conflict (tool) do update set adoption = $3, reach = $4`,
      [tool, parseTarget(tool).surface, adoption.level, adoption.downloads ?? adoption.pulls ?? adoption.stars],
    );
  }

  private async answer({ tool, release, verdict, mark, checked_at }: EventData<'verdict.published'>): Promise<boolean> {
    const updated = await this.db.row(
      `update api.catalog
       set decision = $3, decision_reason = $4, decision_final = $5, trust_score = $6, mark = $7, checked_at = $8
       where tool = $1 and release = $2 returning tool`,
      [tool, release, verdict.decision, verdict.reason, verdict.final, verdict.trust_score, mark, checked_at],
    );
    return updated !== undefined;
  }

  /** Quarantine lasts until a run passes, so a verdict with no run leaves it as it is. */
  private async describe(data: EventData<'verdict.published'>): Promise<void> {
    const { surface, metadata, artifact_digest } = await this.store.get(data.release, Release);
    const { verification } = decodeJwt<SignedVerdict>(await this.store.getText(data.verdict.attestation));
    await this.db.run(
      `insert into api.catalog (tool, surface, private, description, release, version, artifact_digest,
         verification_score, verification_tier, quarantined)
       values ($1, $2, $3, $4, $5, $6, $7, $8, $9, coalesce($10, false))
       on conflict (tool) do update set surface = $2, private = $3, description = coalesce($4, catalog.description),
         release = $5, version = $6, artifact_digest = $7, verification_score = $8, verification_tier = $9,
         quarantined = coalesce($10, catalog.quarantined)`,
      [
        data.tool,
        surface,
        data.private,
        metadata.description?.slice(0, DESCRIPTION_LENGTH) ?? null,
        data.release,
        data.version,
        artifact_digest,
        verification?.score ?? null,
        verification?.tier ?? null,
        verification?.quarantined ?? null,
      ],
    );
  }
}
