import { AsyncLocalStorage } from 'node:async_hooks';
import type { DataSource, QueryRunner } from 'typeorm';
import { explain } from './unavailable.js';
import { columnsOf, WriteQueue } from './write-queue.js';
import type { QueuedRow } from './write-queue.js';

export interface Transaction {
  readonly runner: QueryRunner;
  readonly writes: WriteQueue;
  /** Run in order, inside the transaction, once its work is done. */
  readonly beforeCommit: (() => Promise<void>)[];
  readonly afterCommit: (() => void)[];
}

interface OpenTransaction extends Transaction {
  open: boolean;
}

/** Postgres refuses NUL in text, and a scanned tool chooses much of the text that is stored. */
function storable(value: unknown): unknown {
  if (typeof value === 'string') return value.replaceAll('\0', '\ufffd');
  return Array.isArray(value) ? value.map(storable) : value;
}

async function query<Row>(runner: QueryRunner, sql: string, params: readonly unknown[]): Promise<Row[]> {
  return (await runner.query(sql, params.map(storable), true).catch(explain)).records as Row[];
}

/**
 * Parameterised SQL on either store. A query joins the transaction that its caller is in.
 * The embedded store has one connection, so a transaction must never wait for the network or another process.
 */
export class Database {
  private readonly ambient = new AsyncLocalStorage<OpenTransaction>();

  constructor(readonly source: DataSource) {}

  async rows<Row>(sql: string, params: readonly unknown[] = []): Promise<Row[]> {
    const joined = this.current();
    await joined?.writes.flush();
    const runner = joined?.runner ?? this.source.createQueryRunner();
    try {
      return await query<Row>(runner, sql, params);
    } finally {
      if (!joined) await runner.release();
    }
  }

  async row<Row>(sql: string, params: readonly unknown[] = []): Promise<Row | undefined> {
    return (await this.rows<Row>(sql, params))[0];
  }

  async run(sql: string, params: readonly unknown[] = []): Promise<void> {
    await this.rows(sql, params);
  }

  /**
   * A write that comes by the thousand. `sql` takes an array for each column. In a transaction its rows are gathered,
   * and sent before the next query or the commit, so two such statements must not depend on their order.
   */
  async queue(sql: string, rows: readonly QueuedRow[]): Promise<void> {
    const writes = this.current()?.writes;
    if (writes) for (const row of rows) await writes.add(sql, row);
    else if (rows.length > 0) await this.run(sql, columnsOf(rows));
  }

  /** Runs `work` in a new transaction, or as part of the caller's. */
  async transaction<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    const joined = this.current();
    if (joined) return work(joined);

    const runner = this.source.createQueryRunner();
    const writes = new WriteQueue((sql, columns) => query(runner, sql, columns));
    const transaction: OpenTransaction = { runner, writes, open: true, beforeCommit: [], afterCommit: [] };
    let result: T;
    try {
      await runner.startTransaction().catch(explain);
      result = await this.ambient.run(transaction, async () => {
        const value = await work(transaction);
        for (const step of transaction.beforeCommit) await step();
        await writes.flush();
        return value;
      });
      await runner.commitTransaction().catch(explain);
    } catch (error) {
      // A lost connection fails the rollback too; the first error is the one that explains it.
      await runner.rollbackTransaction().catch(() => undefined);
      throw error;
    } finally {
      transaction.open = false;
      await runner.release();
    }
    for (const step of transaction.afterCommit) step();
    return result;
  }

  /**
   * One write to a cache, which gives the row that it wrote, if any, with the columns in `returning`. The commit does
   * not wait for the disk, so a power cut may lose it, but never without all that followed.
   */
  cacheRow<Row>(sql: string, params: readonly unknown[], returning = 'true'): Promise<Row | undefined> {
    const lazily = this.current() ? '' : ", set_config('synchronous_commit', 'off', true)";
    return this.row(`${sql} returning ${returning}${lazily}`, params);
  }

  /** Holds a named lock until the caller's transaction ends. */
  async lock(name: string): Promise<void> {
    await this.run('select pg_advisory_xact_lock(hashtextextended($1, 0))', [name]);
  }

  /** The transaction that the caller is in. */
  current(): Transaction | undefined {
    const transaction = this.ambient.getStore();
    return transaction?.open ? transaction : undefined;
  }
}
