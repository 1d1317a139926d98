import { ForwardMigration } from '../infra/database/migration.js';

export default class Catalog0000000000012 extends ForwardMigration {
  protected readonly sql = `
    create table api.catalog (
      tool text collate "C" primary key,
      surface text not null,
      private boolean not null default false,
      -- Shown without a verdict: a registry name, or a remote server that was probed.
      listed boolean not null default false,
      quarantined boolean not null default false,
      description text,
      release text,
      version text,
      artifact_digest text,
      decision text,
      decision_reason text,
      decision_final boolean,
      trust_score integer,
      mark boolean not null default false,
      verification_score integer,
      verification_tier text,
      adoption text,
      reach bigint,
      checked_at timestamptz,
      search text collate "C" generated always as (lower(tool || ' ' || coalesce(description, ''))) stored,
      -- Each ranking ascends, best first, so that a page is one range of one index.
      by_trust bigint generated always as (coalesce(-trust_score, 1)) stored,
      by_verification bigint generated always as (coalesce(-verification_score, 1)) stored,
      by_adoption bigint generated always as (coalesce(-reach, 1)) stored,
      by_freshness bigint generated always as (
        coalesce(-1000 * extract(epoch from checked_at - timestamptz '1970-01-01Z'), 1)) stored
    );
    create index on api.catalog (by_trust, tool, by_freshness);
    create index on api.catalog (by_verification, tool);
    create index on api.catalog (by_adoption, tool);
    create index on api.catalog (by_freshness, tool);

    -- Every version that has held a tool's mark. One that lost it stays, for mirrors of the sub-registry to delete.
    create table api.certified (
      tool text collate "C" not null,
      version text collate "C" not null,
      active boolean not null,
      private boolean not null,
      name text not null,
      mcp_name text,
      server json not null,
      attestation text not null,
      published_at timestamptz not null,
      updated_at timestamptz not null,
      primary key (tool, version)
    );
    create index on api.certified (name);
  `;
}
