import { Controller } from '@nestjs/common';
import type { DomainEvent, StoredEvent } from '../../../contracts/events/index.js';
import { Projection } from '../../../infra/bus/handlers.js';
import { Database } from '../../../infra/database/database.js';

@Controller()
export class ToolsProjection {
  constructor(private readonly db: Database) {}

  @Projection('check.requested')
  async requested({ data: { check } }: DomainEvent<'check.requested'>): Promise<void> {
    if (!check.team) return;
    await this.db.run('insert into api.tool_teams values ($1, $2) on conflict do nothing', [
      check.target.tool,
      check.team,
    ]);
  }

  @Projection('check.failed')
  async failed({ data }: DomainEvent<'check.failed'>): Promise<void> {
    if (data.code !== 'opted_out') return;
    await this.db.run('update api.tools set opted_out = true where tool = $1', [data.check.target.tool]);
  }

  @Projection('verdict.published')
  async published({ data, position, at }: StoredEvent<'verdict.published'>): Promise<void> {
    await this.db.run(
      `with history as (
         insert into api.verdicts
         select $1, $12::bigint, $2, $4, $5, $13::boolean, $10::boolean, $7::boolean, $9::timestamptz, $14::timestamptz
         where $13 or not exists (select from api.releases where tool = $1 and version = $2 and mark = $7)
           or ($10 and not exists (select from api.tools where tool = $1 and version = $2))
       ), pins as (
         insert into api.pins select distinct $1, pin, $2 from unnest($15::text[]) as pin
         on conflict (tool, pin) do update set version = $2
       ), release as (
         insert into api.releases values ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         on conflict (tool, version) do update set release = $3, attestation = $4, evidence = $5, decision = $6,
           mark = $7, mark_reason = $8, checked_at = $9
       )
       insert into api.tools values ($1, $2, $11)
       on conflict (tool) do update set version = $2, private = $11, opted_out = false where $10`,
      [
        data.tool,
        data.version,
        data.release,
        data.verdict.attestation,
        data.evidence,
        data.verdict.decision,
        data.mark,
        data.mark_reason,
        data.checked_at,
        data.current,
        data.private,
        position,
        data.changed,
        at,
        data.follows.filter((pin) => pin !== null),
      ],
    );
  }
}
