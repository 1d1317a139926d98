import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Check } from '../../contracts/events/pipeline.js';
import type { Surface, Target } from '../../contracts/target.js';
import { Database } from '../../infra/database/database.js';
import { EventStore } from '../../infra/eventing/store/event-store.js';
import type { AppendOptions } from '../../infra/eventing/store/event-store.js';
import { packageKey } from './domain/tree.js';

/** SQL for "someone watches the target `t`". */
export const WATCHED = 'exists (select from registry_watcher.watches w where w.tool = t.tool and w.pin = t.pin)';

/** SQL for "a check of the target `t` is under way". One that has said nothing for this long is taken as lost. */
export const IN_FLIGHT = "(t.pending and t.requested_at > now() - interval '30 minutes')";

@Injectable()
export class Targets {
  private lastRequest = 0;

  constructor(
    private readonly db: Database,
    private readonly events: EventStore,
  ) {}

  async watchedSurfaces(surfaces: readonly Surface[]): Promise<Surface[]> {
    const rows = await this.db.rows<{ surface: Surface }>(
      `select surface from unnest($1::text[]) s (surface)
       where exists (select from registry_watcher.targets t where t.surface = s.surface and ${WATCHED})`,
      [surfaces],
    );
    return rows.map(({ surface }) => surface);
  }

  /** The watched targets whose trees hold a package, less those with a check asked for after `seenAt`. */
  async holders(surface: Surface, name: string, seenAt: Date): Promise<Target[]> {
    const rows = await this.db.rows<{ target: Target }>(
      `select t.target from registry_watcher.trees join registry_watcher.targets t using (tool, pin)
       where packages @> array[$2::integer] and t.surface = $1 and t.requested_at < $3 and ${WATCHED} order by tool, pin`,
      [surface, packageKey(surface, name), seenAt.toISOString()],
    );
    return rows.map(({ target }) => target);
  }

  /** Those of these versions that some check has read. */
  async read(tool: string, versions: readonly string[]): Promise<string[]> {
    if (versions.length === 0) return [];
    const sql = 'select version from registry_watcher.versions where tool = $1 and version = any($2::text[])';
    return (await this.db.rows<{ version: string }>(sql, [tool, versions])).map(({ version }) => version);
  }

  async check(
    target: Target,
    options: AppendOptions,
    how: Partial<Pick<Check, 'rerun' | 'passing' | 'replaced'>> = {},
  ): Promise<void> {
    // The time of a request orders a tool's checks, so a passing release and the one after it must not share one.
    const now = Date.now();
    const at = Math.max(now, this.lastRequest + 1);
    this.lastRequest = how.passing ? at : 0;
    const check = {
      id: randomUUID(),
      target,
      requested_at: new Date(at).toISOString(),
      since: null,
      rerun: false,
      ...how,
    };
    await this.events.append('check.requested', target.tool, { check }, options);
  }
}
