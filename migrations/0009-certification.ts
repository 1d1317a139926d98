import { ForwardMigration } from '../infra/database/migration.js';

export default class Certification0000000000009 extends ForwardMigration {
  protected readonly sql = `
    create table certification.holders (tool text primary key, version text not null);
    create table certification.current_versions (tool text primary key, version text not null);
    -- Versions whose final verdict earns the mark. They carry it unless it has lapsed.
    create table certification.earned (
      tool text not null,
      version text not null,
      mark boolean not null,
      checked_at timestamptz not null,
      outcome json not null,
      primary key (tool, version)
    );
    create table certification.sources (
      source text primary key,
      ok boolean not null,
      reached_at timestamptz,
      first_heard_at timestamptz not null
    );

    -- The Merkle log is truth, not a projection: a rebuild must leave it as it is.
    create table log_entries (
      index bigint primary key,
      kind text not null,
      digest text not null,
      -- The hash of each complete subtree that ends at this leaf, the leaf's own first.
      hashes bytea not null,
      -- Set for certification changes, which the feed serves from here.
      tool text,
      private boolean,
      statement text,
      revocation boolean
    );
    create index on log_entries using hash (digest);
    create index on log_entries (index) where tool is not null;
    create index on log_entries (tool, index) where tool is not null;
    create index on log_entries (index) where revocation;
    create trigger append_only before update or delete or truncate on log_entries execute function refuse_change();
  `;
}
