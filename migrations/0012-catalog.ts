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

    -- Finds a rare word without reading every row. It is a table apart, so that a re-score does not touch its index,
    -- and uses no extension, which the database's user may not be allowed to install.
    create function trigrams(words text) returns text[] language sql immutable as $$
      select array(select distinct substr(words, n, 3) collate "C" from generate_series(1, length(words) - 2) n
        where strpos(substr(words, n, 3), ' ') = 0) $$;
    create table api.catalog_text (tool text collate "C" primary key, trigrams text[] collate "C" not null);
    create index on api.catalog_text using gin (trigrams) with (gin_pending_list_limit = 256);
    create function index_catalog_text() returns trigger language plpgsql as $$
      begin
        insert into api.catalog_text values (new.tool, trigrams(new.search))
        on conflict (tool) do update set trigrams = excluded.trigrams;
        return null;
      end $$;
    create trigger added after insert on api.catalog for each row execute function index_catalog_text();
    create trigger described after update of description on api.catalog
      for each row when (old.description is distinct from new.description) execute function index_catalog_text();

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
