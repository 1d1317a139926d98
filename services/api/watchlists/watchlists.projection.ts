import { Controller } from '@nestjs/common';
import type { DomainEvent } from '../../../contracts/events/index.js';
import { BY_HAND } from '../../../contracts/http/watchlists.js';
import { Projection } from '../../../infra/bus/handlers.js';
import { Database } from '../../../infra/database/database.js';

@Controller()
export class WatchlistsProjection {
  constructor(private readonly db: Database) {}

  @Projection('watchlist.saved')
  saved({ at, data: { watchlist } }: DomainEvent<'watchlist.saved'>): Promise<void> {
    return this.db.run(
      'insert into api.watchlists values ($1, $2, $3, $4) on conflict (id) do update set watchlist = $3',
      [watchlist.id, watchlist.team, JSON.stringify(watchlist), at],
    );
  }

  @Projection('watchlist.deleted')
  deleted({ data }: DomainEvent<'watchlist.deleted'>): Promise<void> {
    return this.db.run('delete from api.watchlists where id = $1', [data.watchlist]);
  }

  @Projection('watch.added', 'watch.attributed')
  async watched({ source, data }: DomainEvent<'watch.added' | 'watch.attributed'>): Promise<void> {
    // Other services watch tools for their own ends, on no team's watchlist.
    if (source !== 'api') return;
    const { watchlist, target, origins } = data;
    await this.db.run(
      `insert into api.watches values ($1, $2, $3, $4, $5)
       on conflict (watchlist, tool, pin) do update set origins = $5`,
      [watchlist, target.tool, target.version ?? '', JSON.stringify(target), origins ?? [BY_HAND]],
    );
  }

  @Projection('watch.removed')
  unwatched({ data: { watchlist, target } }: DomainEvent<'watch.removed'>): Promise<void> {
    return this.db.run('delete from api.watches where watchlist = $1 and tool = $2 and pin = $3', [
      watchlist,
      target.tool,
      target.version ?? '',
    ]);
  }
}
