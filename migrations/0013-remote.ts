import { ForwardMigration } from '../infra/database/migration.js';

export default class Remote0000000000013 extends ForwardMigration {
  protected readonly sql = `
    create table ingest.server_credentials (tool text primary key, sealed text);
    create table registry_watcher.server_credentials (tool text primary key, sealed text);

    create table ingest.name_checks (
      id uuid primary key,
      tool text not null,
      pin text not null,
      requested_at timestamptz not null,
      request json not null,
      cause json not null,
      lane text not null,
      listing text not null,
      resolved_at timestamptz not null,
      answered boolean not null default false,
      release text
    );
    create index on ingest.name_checks (tool);
    create table ingest.name_parts (
      name_check uuid not null,
      index integer not null,
      tool text not null,
      target json,
      check_id uuid,
      waiting boolean not null,
      version text,
      attestation text,
      private boolean not null default false,
      failure text,
      problem text,
      primary key (name_check, index)
    );
    create index on ingest.name_parts (tool);
    create table ingest.name_watches (
      tool text not null,
      pin text not null,
      watchlist uuid not null,
      target json not null,
      primary key (tool, pin, watchlist)
    );
    create table ingest.part_watches (
      watchlist uuid not null,
      tool text not null,
      pin text not null,
      target json not null,
      primary key (watchlist, tool, pin)
    );

    create table cache.listing_cursor (registry text primary key, state json not null);
    create table registry_watcher.listings_seen (key text primary key, listing text not null);
    create table api.listings_skipped (key text primary key, problem text not null);

    create table api.listings (
      tool text not null,
      version text not null,
      name text not null,
      description text,
      status text not null,
      latest boolean not null,
      published_at timestamptz not null,
      updated_at timestamptz not null,
      parts text[] not null,
      entry json not null,
      primary key (tool, version)
    );
    create index on api.listings using gin (parts);

    create table api.quality (
      tool text primary key,
      score integer,
      status text,
      private boolean not null,
      first_seen timestamptz not null,
      checked_at timestamptz not null,
      trust integer,
      state json not null
    );
    create table api.quality_days (
      tool text not null,
      day text not null,
      score integer,
      status text,
      runs integer not null,
      failures integer not null,
      primary key (tool, day)
    );
    create table api.packaged_servers (tool text primary key);
    create table api.definition_changes (
      tool text not null,
      sequence integer not null,
      at timestamptz not null,
      tool_changes integer not null,
      rewrites integer not null,
      revision json not null,
      primary key (tool, sequence)
    );
  `;
}
