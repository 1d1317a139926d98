import { ForwardMigration } from '../infra/database/migration.js';

export default class Osv0000000000006 extends ForwardMigration {
  protected readonly sql = `
    create table cache.osv_folders (
      folder text primary key,
      synced_at timestamptz,
      tried_at timestamptz,
      problem text,
      absent boolean not null default false,
      origin text not null,
      cursor json not null default '{}',
      skipped bigint not null default 0
    );
    create table cache.osv_records (
      folder text not null,
      id text collate "C" not null,
      modified bigint not null,
      digest text,
      fetched_alone boolean not null,
      primary key (folder, id)
    );
    create table cache.osv_advisories (
      folder text not null,
      name text collate "C" not null,
      id text collate "C" not null,
      aliases text[] not null,
      advisory json not null,
      primary key (folder, name, id)
    );
    create index on cache.osv_advisories (id);
    create index on cache.osv_advisories using gin (aliases);

    create table osv_sync.packages (
      folder text not null,
      name text collate "C" not null,
      ecosystem text not null,
      version text not null,
      primary key (folder, name, ecosystem, version)
    );
    create table osv_sync.releases (
      tool text not null,
      version text not null,
      release text not null,
      requested_at timestamptz not null,
      folders text[] not null,
      packages integer[] not null,
      primary key (tool, version)
    );
    create index on osv_sync.releases (release);
    create index on osv_sync.releases using gin (packages) with (gin_pending_list_limit = 256);
    create table osv_sync.answers (release text primary key, advisories text not null, checked boolean not null);
    create index on osv_sync.answers (release) where not checked;

    -- For exposure: which release each target resolved to and since when, and when each watch stood.
    create table api.tenures (
      tool text not null,
      pin text not null,
      since timestamptz not null,
      release text not null,
      passing boolean not null,
      packages integer[] not null,
      primary key (tool, pin, since)
    );
    create index on api.tenures using gin (packages) with (gin_pending_list_limit = 256);
    create table api.watch_periods (
      tool text not null,
      pin text not null,
      watchlist uuid not null,
      since timestamptz not null,
      as_part boolean not null,
      until timestamptz,
      primary key (tool, pin, watchlist, since)
    );
  `;
}
