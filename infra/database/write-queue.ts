const MOST_ROWS = 1000;

/** The first value is the row's key. */
export type QueuedRow = readonly [string, ...unknown[]];

/** One array for each column, as `unnest` takes them. */
export function columnsOf(rows: readonly QueuedRow[]): unknown[][] {
  return (rows[0] ?? []).map((_value, column) => rows.map((row) => row[column]));
}

/** One transaction's writes that have not been sent yet, gathered by statement. */
export class WriteQueue {
  private waiting = new Map<string, Map<string, QueuedRow>>();
  private sent = Promise.resolve();

  constructor(private readonly send: (sql: string, columns: unknown[][]) => Promise<unknown>) {}

  async add(sql: string, row: QueuedRow): Promise<void> {
    const earlier = this.waiting.get(sql);
    // One statement cannot change a row twice.
    if (earlier && (earlier.has(row[0]) || earlier.size >= MOST_ROWS)) await this.flush();
    this.waiting.set(sql, (this.waiting.get(sql) ?? new Map<string, QueuedRow>()).set(row[0], row));
  }

  /** Resolves once everything added so far has been written. */
  flush(): Promise<void> {
    const { waiting } = this;
    if (waiting.size === 0) return this.sent;
    this.waiting = new Map();
    return (this.sent = this.sent.then(async () => {
      for (const [sql, rows] of waiting) await this.send(sql, columnsOf([...rows.values()]));
    }));
  }
}
