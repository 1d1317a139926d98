import { ForwardMigration } from '../infra/database/migration.js';

export default class Watchlists0000000000011 extends ForwardMigration {
  protected readonly sql = `
    create table api.watchlists (
      id uuid primary key,
      team text not null,
      watchlist json not null,
      created_at timestamptz not null
    );
    create index on api.watchlists (team, created_at, id);

    -- The pin is empty for a watch that follows its tool.
    create table api.watches (
      watchlist uuid not null,
      tool text not null,
      pin text not null,
      target json not null,
      origins text[] not null,
      primary key (watchlist, tool, pin)
    );
    create index on api.watches (tool);

    create table api.alerts (
      id uuid primary key,
      position bigint not null,
      team text not null,
      watchlist uuid not null,
      type text not null,
      message text not null,
      acknowledged_at timestamptz,
      acknowledged_by text
    );
    create index on api.alerts (team, position);

    create table api.deliveries (
      alert uuid not null,
      channel uuid not null,
      type text not null,
      state text not null,
      attempts integer not null default 0,
      error text,
      attempted_at timestamptz,
      next_attempt_at timestamptz,
      primary key (alert, channel)
    );

    create table api.waivers (id uuid primary key, team text not null, tool text not null, waiver json not null);
    create index on api.waivers (team, tool);
  `;
}
