import { Controller } from '@nestjs/common';
import type { DomainEvent } from '../../contracts/events/index.js';
import { Projection } from '../../infra/bus/handlers.js';
import { Database } from '../../infra/database/database.js';
import type { Holding, Outcome } from './domain/mark.js';

const ADVISORIES_LOST_AT = `(select coalesce(reached_at, first_heard_at) from certification.sources
  where source = 'osv' and not ok)`;

/** Which versions have earned the mark, which tools hold it, and whether their sources still answer. */
@Controller()
export class Marks {
  constructor(private readonly db: Database) {}

  async holding(tool: string, version: string): Promise<Holding> {
    const row = await this.db.row<Holding>(
      `select (select version from certification.holders where tool = $1) as holder,
         exists (select from certification.earned where tool = $1 and version = $2 and mark) as marked,
         ${ADVISORIES_LOST_AT} as "advisoriesLostAt"`,
      [tool, version],
    );
    return row ?? { holder: null, marked: false, advisoriesLostAt: null };
  }

  /** Verdicts that earn the mark and have either just lapsed or just come back. */
  async dueAt(cutoff: Date): Promise<Outcome[]> {
    const rows = await this.db.rows<{ outcome: Outcome; current: boolean }>(
      `select outcome, e.version is not distinct from c.version as current from certification.earned e
       left join certification.current_versions c using (tool)
       where mark = (least(checked_at, ${ADVISORIES_LOST_AT}) < $1)`,
      [cutoff.toISOString()],
    );
    return rows.map(({ outcome, current }) => ({
      ...outcome,
      current,
      follows: outcome.follows.filter((pin) => current || pin === outcome.version),
    }));
  }

  @Projection('verdict.published')
  async published({ data }: DomainEvent<'verdict.published'>): Promise<void> {
    const { tool, version, verdict, mark, current, checked_at } = data;
    const follow = `with followed as (insert into certification.current_versions select $1, $2 where $3
      on conflict (tool) do update set version = excluded.version where current_versions.version <> excluded.version)`;
    const key = [tool, version, current];
    if (verdict.mark_withheld === null) {
      await this.db.run(
        `${follow} insert into certification.earned values ($1, $2, $4, $5, $6) on conflict (tool, version)
         do update set mark = excluded.mark, checked_at = excluded.checked_at, outcome = excluded.outcome`,
        [...key, mark, checked_at, JSON.stringify(data)],
      );
    } else {
      // An interim verdict that keeps the mark leaves the row of the final one that earned it.
      await this.db.run(`${follow} delete from certification.earned where tool = $1 and version = $2 and not $4`, [
        ...key,
        mark,
      ]);
    }
  }

  @Projection('certification.granted')
  async granted({ data }: DomainEvent<'certification.granted'>): Promise<void> {
    await this.db.run(
      'insert into certification.holders values ($1, $2) on conflict (tool) do update set version = excluded.version',
      [data.tool, data.version],
    );
  }

  @Projection('certification.revoked')
  async revoked({ data }: DomainEvent<'certification.revoked'>): Promise<void> {
    await this.db.run('delete from certification.holders where tool = $1', [data.tool]);
  }

  @Projection('source.checked')
  async sourceChecked({ data, at }: DomainEvent<'source.checked'>): Promise<void> {
    await this.db.run(
      `insert into certification.sources values ($1, $2, $3, $4) on conflict (source)
       do update set ok = excluded.ok, reached_at = coalesce(excluded.reached_at, sources.reached_at)`,
      [data.source, data.ok, data.ok ? at : null, at],
    );
  }
}
