import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { ROOT, scratch } from './paths.js';

/** `postgres` is Postgres with no Kafka, whose event table is then the bus. */
export type Bus = 'embedded' | 'postgres' | 'kafka';

export async function query(url: string, sql: string, params: unknown[] = []) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql, params)).rows;
  } finally {
    await client.end();
  }
}

/** Settings for an empty Postgres database, with Kafka topics of its own if that is the bus. */
async function newCluster(bus: Bus) {
  const name = `t${randomBytes(6).toString('hex')}`;
  const server = process.env.STILLSAFE_TEST_POSTGRES;
  await query(`${server}/postgres`, `create database ${name}`);
  const kafka = { KAFKA_BROKERS: process.env.STILLSAFE_TEST_KAFKA!, KAFKA_PREFIX: name, KAFKA_PARTITIONS: '3' };
  return { DATABASE_URL: `${server}/${name}`, ...(bus === 'kafka' && kafka) };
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

/** Names every part, so that it can be laid over the settings of a server that has another store. */
export async function newStore(bus: Bus): Promise<Record<string, string>> {
  const none = { DATABASE_URL: '', KAFKA_BROKERS: '' };
  if (bus === 'embedded') return { ...none, STILLSAFE_DATA_DIR: newDataFolder() };
  return { ...none, STILLSAFE_DATA_DIR: scratch('data'), ...(await newCluster(bus)) };
}
