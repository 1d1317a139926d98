import { Controller } from '@nestjs/common';
import { EvidenceIndex } from '../../contracts/bundle.js';
import type { DomainEvent } from '../../contracts/events/index.js';
import { Projection } from '../../infra/bus/handlers.js';
import { Database } from '../../infra/database/database.js';
import { EvidenceStore } from '../../infra/stores/evidence-store.js';
import { evolve, NO_HISTORY } from './domain/history.js';
import type { ToolHistory } from './domain/history.js';

/** What scoring has said about each tool, and who watches it. */
@Controller()
export class Histories {
  constructor(
    private readonly db: Database,
    private readonly store: EvidenceStore,
  ) {}

  async of(tool: string): Promise<ToolHistory> {
    const row = await this.db.row<{ history: ToolHistory }>('select history from scoring.tools where tool = $1', [
      tool,
    ]);
    return row?.history ?? NO_HISTORY;
  }

  async watchedPins(tool: string): Promise<(string | null)[]> {
    const rows = await this.db.rows<{ pin: string | null }>('select pin from scoring.watches where tool = $1', [tool]);
    return rows.map(({ pin }) => pin);
  }

  @Projection('verdict.issued')
  async issued({ data }: DomainEvent<'verdict.issued'>): Promise<void> {
    const history = evolve(await this.of(data.tool), data, await this.store.get(data.evidence, EvidenceIndex));
    const rulesets = history.versions.flatMap(({ final }) => final?.ruleset ?? []);
    await this.db.run(
      `insert into scoring.tools values ($1, $2, $3)
       on conflict (tool) do update set history = excluded.history, oldest_ruleset = excluded.oldest_ruleset`,
      [data.tool, JSON.stringify(history), rulesets.length > 0 ? Math.min(...rulesets) : null],
    );
  }

  @Projection('watch.added', 'watch.removed')
  async watched({ type, data }: DomainEvent<'watch.added' | 'watch.removed'>): Promise<void> {
    await this.db.run(
      type === 'watch.added'
        ? 'insert into scoring.watches values ($1, $2, $3)'
        : 'delete from scoring.watches where tool = $1 and watchlist = $2 and pin is not distinct from $3',
      [data.target.tool, data.watchlist, data.target.version],
    );
  }
}
