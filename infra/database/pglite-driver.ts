import { EventEmitter } from 'node:events';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { PGlite, types } from '@electric-sql/pglite';
import { Mutex } from 'async-mutex';
import { COLUMN_PARSERS } from './column-parsers.js';

/** Set up under another name and moved into place, so that a first start that is killed leaves no half-made database. */
async function create(path: string): Promise<void> {
  const draft = `${path}.new`;
  rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  renameSync(draft, path);
}

class Connection extends EventEmitter {
  constructor(private readonly database: PGlite) {
    super();
  }

  async query(text: string, params?: unknown[]): Promise<{ rows: unknown[]; rowCount: number }> {
    // As with pg, a query with no parameters may hold several statements.
    const result = params?.length ? await this.database.query(text, params) : (await this.database.exec(text)).at(-1);
    return { rows: result?.rows ?? [], rowCount: result?.affectedRows ?? 0 };
  }
}

/**
 * Opens PGlite behind the part of pg's interface that TypeORM uses. PGlite has one connection, so the pool leases it
 * to one caller at a time: shared, one caller's commit would commit another's rows.
 */
export async function openPgliteDriver(path: string): Promise<object> {
  if (!existsSync(path)) await create(path);
  const database = await PGlite.create(path, {
    parsers: { ...COLUMN_PARSERS, [types.BYTEA]: (text) => Buffer.from(text.slice(2), 'hex') },
    serializers: { [types.BYTEA]: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString('hex')}` },
  });
  const connection = new Connection(database);
  const lease = new Mutex();

  class Pool extends EventEmitter {
    connect(use: (error: null, connection: Connection, release: () => void) => void): void {
      void lease.acquire().then(async (release) => {
        // PGlite never waits for I/O, so without this a busy database would starve timers and sockets.
        await setImmediate();
        use(null, connection, release);
      });
    }

    end(done: (error?: unknown) => void): void {
      lease.runExclusive(() => database.close()).then(() => done(), done);
    }
  }
  return { Pool };
}
