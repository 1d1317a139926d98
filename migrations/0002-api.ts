import { ForwardMigration } from '../infra/database/migration.js';

export default class Api0000000000002 extends ForwardMigration {
  protected readonly sql = `
    create table api.checks (
      id uuid primary key,
      tool text not null,
      target json not null,
      team text not null,
      requested_at timestamptz not null,
      stage text not null,
      version text,
      attestation text,
      error json
    );
    create index on api.checks (tool, requested_at);
    create table api.tool_teams (tool text not null, team text not null, primary key (tool, team));

    -- A tool's current version, and each version's standing verdict.
    create table api.tools (tool text primary key, version text not null, private boolean not null, opted_out boolean not null default false);
    create table api.pins (tool text not null, pin text not null, version text not null, primary key (tool, pin));
    create table api.releases (
      tool text not null,
      version text not null,
      release text not null,
      attestation text not null,
      evidence text not null,
      decision text not null,
      mark boolean not null,
      mark_reason text not null,
      checked_at timestamptz not null,
      primary key (tool, version)
    );

    -- One row for each change to what was said. 'signed' marks those that brought a new verdict.
    create table api.verdicts (
      tool text not null,
      position bigint not null,
      version text not null,
      attestation text not null,
      evidence text not null,
      signed boolean not null,
      current boolean not null,
      mark boolean not null,
      checked_at timestamptz not null,
      at timestamptz not null,
      primary key (tool, position)
    );
  `;
}
