import { ForwardMigration } from '../infra/database/migration.js';

export default class Scoring0000000000008 extends ForwardMigration {
  protected readonly sql = `
    create table scoring.tools (tool text primary key, history json not null, oldest_ruleset integer);
    create index on scoring.tools (oldest_ruleset);

    create table scoring.rescores (tool text, version text, ruleset integer, primary key (tool, version, ruleset));

    create table scoring.watches (tool text not null, watchlist uuid not null, pin text);
    create index on scoring.watches (tool);

    -- A check, from its release until its final verdict.
    create table scoring.checks (
      id uuid primary key,
      tool text not null,
      version text not null,
      release text not null,
      request json not null,
      snapshots json not null,
      scan text,
      advisories text,
      advisory_snapshot json,
      observation text,
      confirmation text,
      confirming boolean not null default false,
      deferred_causes text[] not null default '{}'
    );
    create index on scoring.checks (tool);
  `;
}
