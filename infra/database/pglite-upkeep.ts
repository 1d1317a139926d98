import { statfsSync } from 'node:fs';
import type { PGlite } from '@electric-sql/pglite';
import { StoreUnavailable } from './unavailable.js';

/** Two segments of write-ahead log. Postgres cannot survive running out of room for that. */
const RESERVE_MB = 32;

/** Autovacuum's own thresholds. */
const UNTIDY_TABLES = `
  select relid::regclass::text as name from pg_stat_user_tables join pg_class on oid = relid
  where n_dead_tup > 50 + 0.2 * reltuples or n_mod_since_analyze > 50 + 0.1 * reltuples`;

export function refuseIfDiskFull(path: string): void {
  const { bavail, bsize } = statfsSync(path);
  if (bavail * bsize >= RESERVE_MB * 2 ** 20) return;
  throw new StoreUnavailable(
    `The disk that holds STILLSAFE_DATA_DIR is full (under ${RESERVE_MB} MB free), so nothing new is stored and ` +
      'monitoring is paused. Free some space, and it carries on.',
  );
}

/**
 * What a Postgres server leaves to its background processes, which PGlite has none of. Without it the write-ahead log
 * grows for as long as the server runs, a start after a crash replays all of it, and deleted rows are never reclaimed.
 */
export async function upkeepStatements(database: PGlite): Promise<string[]> {
  const { rows } = await database.query<{ name: string }>(UNTIDY_TABLES);
  return [...rows.map(({ name }) => `vacuum (analyze) ${name}`), 'checkpoint'];
}
