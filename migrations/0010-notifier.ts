import { ForwardMigration } from '../infra/database/migration.js';

export default class Notifier0000000000010 extends ForwardMigration {
  protected readonly sql = `
    -- A deleted watchlist keeps its row, with no body, which tells it apart from one whose event has yet to arrive.
    create table notifier.watchlists (id uuid primary key, watchlist json);
    create table notifier.watches (
      id uuid primary key,
      watchlist uuid not null,
      tool text not null,
      surface text not null,
      pin text,
      position bigint not null,
      cause json not null,
      standing json
    );
    create index on notifier.watches (tool);
    create index on notifier.watches (watchlist, surface);
    create table notifier.waivers (id uuid primary key, tool text not null, waiver json not null);
    create index on notifier.waivers (tool);

    create table notifier.outcomes (position bigint primary key, outcome json not null);
    create table notifier.gatherings (
      id text primary key,
      cause json not null,
      trace text,
      finished integer not null,
      running json not null,
      announced boolean not null,
      noted_at timestamptz,
      heard_at timestamptz not null
    );
    create table notifier.notes (
      sequence bigint generated always as identity primary key,
      cause text not null,
      watchlist uuid not null,
      note json not null
    );
    create index on notifier.notes (cause);

    create table notifier.failing_sources (source text primary key, since timestamptz not null, detail text);
    create table notifier.outages (source text primary key, since timestamptz not null, watchlists uuid[] not null);

    create table notifier.deliveries (
      sequence bigint generated always as identity,
      channel uuid not null,
      alert uuid not null,
      watchlist uuid not null,
      type text not null,
      message text not null,
      queued_at timestamptz not null,
      digest_at timestamptz,
      cause json not null,
      trace text,
      attempts integer not null default 0,
      retry_at timestamptz,
      primary key (channel, alert)
    );
  `;
}
