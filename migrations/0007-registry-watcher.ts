import { ForwardMigration } from '../infra/database/migration.js';

/** A pin is the version or range that a target asks for. It is empty for one that follows its tool. */
export default class RegistryWatcher0000000000007 extends ForwardMigration {
  protected readonly sql = `
    create table registry_watcher.watches (
      tool text not null,
      pin text not null,
      watchlist uuid not null,
      primary key (tool, pin, watchlist)
    );
    create table registry_watcher.targets (
      tool text not null,
      pin text not null,
      surface text not null,
      target json not null,
      check_id uuid not null,
      requested_at timestamptz not null,
      pending boolean not null,
      rerun_at timestamptz not null,
      primary key (tool, pin)
    );
    create index on registry_watcher.targets (rerun_at);
    create index on registry_watcher.targets (requested_at) where pending;
    create table registry_watcher.failures (
      tool text not null,
      pin text not null,
      code text not null,
      count integer not null,
      at timestamptz not null,
      primary key (tool, pin)
    );
    create table registry_watcher.trees (
      tool text not null,
      pin text not null,
      version text not null,
      deprecated boolean not null,
      private boolean not null,
      requested_at timestamptz not null,
      packages integer[] not null,
      primary key (tool, pin)
    );
    create index on registry_watcher.trees using gin (packages) with (gin_pending_list_limit = 256);
    create table registry_watcher.packages (
      surface text not null,
      name text collate "C" not null,
      version text not null,
      key integer not null,
      private boolean not null,
      resolved_at timestamptz not null,
      primary key (surface, name, version)
    );

    -- What the last look at a watched target, or at a package in its tree, found.
    create table cache.sightings (
      surface text not null,
      name text collate "C" not null,
      pin text not null,
      kind text not null,
      sighting json,
      first_checked json,
      tried_at timestamptz,
      looked_at timestamptz,
      due_until timestamptz,
      changed_at timestamptz,
      failures integer not null default 0,
      primary key (surface, name, pin, kind)
    );
    create index on cache.sightings (changed_at) where changed_at is not null;
    create table cache.feed_cursors (surface text primary key, origin text not null, cursor text not null, skipped bigint not null);
    create table cache.detection (version integer not null);
    create table cache.rescans (tool text not null, pin text not null, cause json not null, primary key (tool, pin));
  `;
}
