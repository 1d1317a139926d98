import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { onBothBuses } from '../../e2e/harness/index.js';
import { newPlatform } from '../../e2e/harness/platform.js';
import type { Platform } from '../platform/platform.js';
import { Preloaded } from './preloaded.js';

const SET = `insert into api.notes select * from unnest($1::text[], $2::int[])
  on conflict (tool) do update set n = excluded.n, writes = notes.writes + 1`;
const READ = 'select tool, n from api.notes where tool = any($1::text[])';

onBothBuses('batched reads and writes', (bus) => {
  let platform: Platform;
  const notes = () => platform.db.rows('select * from api.notes order by tool');

  beforeAll(async () => {
    platform = await newPlatform(bus);
    await platform.db.run('create table api.notes (tool text primary key, n int check (n >= 0), writes int default 1)');
  });
  beforeEach(() => platform.db.run('delete from api.notes'));
  afterAll(() => platform.close());

  test('a query sees the writes queued before it, each key in order', async () => {
    const { db } = platform;
    await db.transaction(async () => {
      for (const [index, tool] of ['a', 'b', 'a'].entries()) await db.queue(SET, [[tool, index]]);
      expect(await notes()).toEqual([
        { tool: 'a', n: 2, writes: 2 },
        { tool: 'b', n: 1, writes: 1 },
      ]);
      await db.queue(SET, [['c', null]]);
    });
    expect(await notes()).toHaveLength(3);
  });

  test('a queued write that fails takes its transaction with it', async () => {
    const { db } = platform;
    const failing = db.transaction(async () => {
      await db.run("insert into api.notes values ('a', 1)");
      await db.queue(SET, [['b', -1]]);
    });
    await expect(failing).rejects.toThrow('check constraint');
    expect(await notes()).toEqual([]);
  });

  test('a preloaded row holds until it is forgotten or the transaction ends', async () => {
    const { db } = platform;
    const [reader, writer] = [new Preloaded(db, READ), new Preloaded(db, READ)];
    await db.transaction(async () => {
      await reader.load(['a', 'b']);
      await db.queue(SET, [
        ['a', 1],
        ['b', 2],
      ]);
      writer.forget('a');
      expect([await reader.of('a'), await reader.of('b')]).toEqual([{ tool: 'a', n: 1 }, undefined]);
    });
    expect(await reader.of('b')).toEqual({ tool: 'b', n: 2 });
  });
});
