import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { ROOT, scratch } from './paths.js';

export type Bus = 'embedded' | 'kafka';

export async function query(url: string, sql: string, params: unknown[] = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, params)).rows;
  } finally {
    await client.end();
  }
}

/** Settings for an empty Postgres database and Kafka topics of its own. */
async function newCluster() {
  const name = `t${randomBytes(6).toString('hex')}`;
  const server = process.env.STILLSAFE_TEST_POSTGRES;
  await query(`${server}/postgres`, `create database ${name}`);
  return {
    DATABASE_URL: `${server}/${name}`,
    KAFKA_BROKERS: process.env.STILLSAFE_TEST_KAFKA!,
    KAFKA_PREFIX: name,
    KAFKA_PARTITIONS: '3',
  };
}

/** A data folder whose embedded database is initialised but empty, which saves every suite some seconds. */
export function newDataFolder() {
  const template = join(
    process.env.STILLSAFE_TEST_SCRATCH ?? tmpdir(),
    `stillsafe-empty-database-${process.getuid?.()}`,
  );
  if (!existsSync(template)) {
    const draft = join(scratch('template'), 'database');
    mkdirSync(draft);
    execFileSync(process.execPath, [join(ROOT, 'dist/infra/database/pglite-create.js'), draft]);
    if (!existsSync(template)) renameSync(draft, template);
  }
  const folder = scratch('data');
  cpSync(template, join(folder, 'database'), { recursive: true });
  return folder;
}

export async function newStore(bus: Bus): Promise<Record<string, string>> {
  if (bus === 'embedded') return { STILLSAFE_DATA_DIR: newDataFolder() };
  return { STILLSAFE_DATA_DIR: scratch('data'), ...(await newCluster()) };
}
