import { readdirSync } from 'node:fs';
import pg from 'pg';
import { DataSource, MigrationExecutor } from 'typeorm';
import type { MigrationInterface } from 'typeorm';
import { DataFolder, DataFolderInUse } from '../config/data-folder.js';
import type { Settings } from '../config/settings.js';
import { messageOf } from '../failure.js';
import { log } from '../telemetry/log.js';
import { COLUMN_PARSERS } from './column-parsers.js';
import { Database } from './database.js';

export interface OpenDatabase {
  readonly db: Database;
  /** The migrations that opening it applied. */
  readonly applied: string[];
  close(): Promise<void>;
}

type Migration = new () => MigrationInterface;

function loadMigrations(): Promise<Migration[]> {
  const folder = new URL('../../migrations/', import.meta.url);
  return Promise.all(
    readdirSync(folder)
      .filter((file) => /^\d+-[\w-]+\.[jt]s$/.test(file))
      .map(async (file) => ((await import(`../../migrations/${file}`)) as { default: Migration }).default),
  );
}

/** One transaction under a lock, so that processes which start together migrate once. */
async function migrate(source: DataSource): Promise<string[]> {
  return source.transaction(async (manager) => {
    await manager.query("select pg_advisory_xact_lock(hashtextextended('migrations', 0))");
    const executor = new MigrationExecutor(source, manager.queryRunner);
    const known = new Set(source.migrations.map((migration) => migration.name ?? migration.constructor.name));
    const newer = (await executor.getExecutedMigrations()).find(({ name }) => !known.has(name));
    if (newer) throw new Error(`A newer Stillsafe has migrated this database (${newer.name}). Upgrade to open it.`);
    return (await executor.executePendingMigrations()).map(({ name }) => name);
  });
}

async function embeddedDriver(settings: Settings): Promise<{ driver: object; unlock: () => void }> {
  const folder = new DataFolder(settings.STILLSAFE_DATA_DIR);
  const unlock = folder.tryLock('database');
  if (!unlock) throw new DataFolderInUse(folder.root);
  const { openPgliteDriver } = await import('./pglite-driver.js');
  return { driver: await openPgliteDriver(folder.path('database')), unlock };
}

/** Opens Postgres or the embedded store, and brings its schema up to date. */
export async function openDatabase(settings: Settings): Promise<OpenDatabase> {
  const embedded = settings.DATABASE_URL ? undefined : await embeddedDriver(settings);
  const types = new pg.TypeOverrides();
  for (const [oid, parse] of Object.entries(COLUMN_PARSERS)) types.setTypeParser(Number(oid), parse);
  const source = new DataSource({
    type: 'postgres',
    url: settings.DATABASE_URL,
    driver: embedded?.driver ?? pg,
    nativeDriver: null,
    extra: { types },
    connectTimeoutMS: 30_000,
    installExtensions: false,
    migrations: await loadMigrations(),
    poolErrorHandler: (error: unknown) => log.warn({ err: error }, 'Lost an idle database connection'),
  });
  await source.initialize().catch((error: unknown) => {
    throw new Error(`Could not open the database${embedded ? '' : ' at DATABASE_URL'}: ${messageOf(error)}`);
  });
  const close = async (): Promise<void> => {
    await source.destroy();
    embedded?.unlock();
  };
  const applied = await migrate(source).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return { db: new Database(source), applied, close };
}
