import { readdirSync } from 'node:fs';
import { MigrationExecutor } from 'typeorm';
import type { MigrationInterface } from 'typeorm';
import type { Database } from './database.js';

type Migration = new () => MigrationInterface;

export function loadMigrations(): Promise<Migration[]> {
  const folder = new URL('../../migrations/', import.meta.url);
  return Promise.all(
    readdirSync(folder)
      .filter((file) => /^\d+-[\w-]+\.[jt]s$/.test(file))
      .map(async (file) => ((await import(`../../migrations/${file}`)) as { default: Migration }).default),
  );
}

/**
 * Applies the pending migrations, or those of them named in `only`, and returns their names.
 * It is one transaction under a lock, so that processes which start together migrate once.
 */
export function migrate(db: Database, only?: readonly string[]): Promise<string[]> {
  return db.transaction(async ({ runner }) => {
    await db.lock('migrations');
    const executor = new MigrationExecutor(db.source, runner);
    const known = db.source.migrations.map((migration) => migration.constructor.name);
    const executed = (await executor.getExecutedMigrations()).map(({ name }) => name);
    const newer = [...executed, ...(only ?? [])].find((name) => !known.includes(name));
    if (newer) throw new Error(`A newer Stillsafe has migrated this data (${newer}). Upgrade to open it.`);
    if (only && executed.some((name) => !only.includes(name))) {
      throw new Error('This backup is older than the schema here. Restore into a database that was never migrated.');
    }
    const pending = (await executor.getPendingMigrations()).filter(({ name }) => only?.includes(name) ?? true);
    for (const migration of pending) await executor.executeMigration(migration);
    return pending.map(({ name }) => name);
  });
}
