import type { Database, Transaction } from './database.js';

/** By query, not by instance: Nest makes two of a class that is both a controller and a provider. */
const KNOWN = new WeakMap<Transaction, Map<string, Map<string, unknown>>>();

/**
 * One row for each tool, read for many tools in one query and kept until the transaction ends.
 * Whatever changes a tool's row must `forget` it.
 */
export class Preloaded<Row extends { tool: string }> {
  /** `sql` takes the tools as `$1`. */
  constructor(
    private readonly db: Database,
    private readonly sql: string,
  ) {}

  async load(tools: readonly string[]): Promise<Row[]> {
    const rows = await this.db.rows<Row>(this.sql, [tools]);
    const known = this.ofTransaction();
    for (const tool of tools) known.set(tool, undefined);
    for (const row of rows) known.set(row.tool, row);
    return rows;
  }

  async of(tool: string): Promise<Row | undefined> {
    const known = this.ofTransaction();
    return known.has(tool) ? known.get(tool) : (await this.load([tool]))[0];
  }

  forget(tool: string): void {
    this.ofTransaction().delete(tool);
  }

  forgetAll(): void {
    this.ofTransaction().clear();
  }

  private ofTransaction(): Map<string, Row | undefined> {
    const transaction = this.db.current();
    if (!transaction) return new Map();
    const queries = KNOWN.get(transaction) ?? new Map<string, Map<string, unknown>>();
    const known = queries.get(this.sql) ?? new Map<string, unknown>();
    KNOWN.set(transaction, queries.set(this.sql, known));
    return known as Map<string, Row | undefined>;
  }
}
