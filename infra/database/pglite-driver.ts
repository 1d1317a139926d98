import { execFile } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { PGlite, types } from '@electric-sql/pglite';
import pLimit from 'p-limit';
import { Loop } from '../eventing/bus/loop.js';
import { DataFolder } from '../config/data-folder.js';
import { moveIntoPlace, syncTree } from '../config/durable.js';
import { messageOf } from '../failure.js';
import { COLUMN_PARSERS } from './column-parsers.js';
import { optimiseLate } from './pglite-engine.js';
import { queryRunnerFor } from './pglite-query.js';
import { durableOptions } from './pglite-sync.js';
import { refuseIfDiskFull, upkeepStatements } from './pglite-upkeep.js';

const FIRST_UPKEEP_MS = 20_000;
const UPKEEP_MS = 60_000;
const LONGEST_TURN_MS = 20;
const DRAFT = /^(database\.new-\d+|backup-[\da-f-]{36})$/;
const WRITES = /\b(insert|update|delete|truncate|create|alter|vacuum)\b/i;

/** A backend that has aborted answers nothing again. Only a new process can replay its log. */
function exitIfFatal(error: unknown): never {
  const severity = error instanceof Error && 'severity' in error ? error.severity : undefined;
  if (severity === 'PANIC' || severity === 'FATAL' || (error instanceof Error && error.name === 'RuntimeError')) {
    process.nextTick(() => {
      throw new Error(`The embedded database failed (${messageOf(error)}). It recovers at the next start.`);
    });
  }
  throw error;
}

/** Set up under another name and moved into place, so that a first start that is killed leaves no half-made database. */
async function create(path: string): Promise<void> {
  // Named for this process, since a killed one's child may still be writing to its own.
  const draft = `${path}.new-${process.pid}`;
  await promisify(execFile)(process.execPath, [fileURLToPath(new URL('pglite-create.js', import.meta.url)), draft]);
  syncTree(draft);
  moveIntoPlace(draft, path);
}

/** Removes what killed processes left half made. Whoever holds the database is the only one to make either. */
function removeDrafts(folder: string): void {
  for (const name of readdirSync(folder).filter((each) => DRAFT.test(each))) {
    // A killed process's child may still be writing to its draft, until that goes from under it.
    rmSync(join(folder, name), { recursive: true, force: true, maxRetries: 5 });
  }
}

class Connection extends EventEmitter {
  private readonly run: ReturnType<typeof queryRunnerFor>;
  private yieldedAt = 0;

  constructor(
    private readonly database: PGlite,
    private readonly path: string,
  ) {
    super();
    this.run = queryRunnerFor(database);
  }

  async query(text: string, params?: unknown[]): Promise<{ rows: unknown[]; rowCount: number }> {
    // A long transaction would otherwise keep every socket waiting, health probes too.
    if (performance.now() - this.yieldedAt > LONGEST_TURN_MS) {
      await setImmediate();
      this.yieldedAt = performance.now();
    }
    if (WRITES.test(text)) refuseIfDiskFull(this.path);
    // As with pg, a query with no parameters may hold several statements.
    const result = params?.length
      ? await this.run(text, params).catch(exitIfFatal)
      : (await this.database.exec(text).catch(exitIfFatal)).at(-1);
    return { rows: result?.rows ?? [], rowCount: result?.affectedRows ?? 0 };
  }
}

/**
 * Opens PGlite behind the part of pg's interface that TypeORM uses. PGlite has one connection, so the pool leases it
 * to one caller at a time: shared, one caller's commit would commit another's rows.
 */
export async function openPgliteDriver(path: string): Promise<object> {
  optimiseLate();
  // All services share this heap, which by default grows to four times what is in use.
  setFlagsFromString('--heap-growing-percent=30');
  // Postgres would say only that it failed to start.
  new DataFolder(dirname(path)).requireWritable('.', basename(path), join(basename(path), 'global', 'pg_control'));
  removeDrafts(dirname(path));
  refuseIfDiskFull(dirname(path));
  if (!existsSync(path)) await create(path);
  const database = await PGlite.create({
    ...durableOptions(path),
    parsers: { ...COLUMN_PARSERS, [types.BYTEA]: (text) => Buffer.from(text.slice(2), 'hex') },
  });
  const connection = new Connection(database, path);
  const lease = pLimit(1);
  const upkeep = new Loop('upkeep', UPKEEP_MS, async () => {
    for (const statement of await lease(() => upkeepStatements(database))) {
      await setImmediate();
      await lease(() => connection.query(statement));
    }
    return false;
  });
  const firstUpkeep = setTimeout(() => upkeep.start(), FIRST_UPKEEP_MS).unref();

  class Pool extends EventEmitter {
    connect(use: (error: null, connection: Connection, release: () => void) => void): void {
      void lease(async () => {
        // PGlite never waits for I/O, so without this a busy database would starve timers and sockets.
        await setImmediate();
        await new Promise<void>((release) => use(null, connection, () => release()));
      });
    }

    end(done: (error?: unknown) => void): void {
      clearTimeout(firstUpkeep);
      upkeep
        .stop()
        .then(() => lease(() => database.close()))
        .then(() => done(), done);
    }
  }
  return { Pool };
}
