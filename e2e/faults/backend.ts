import { execFile } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, scratch } from '../harness/paths.js';
import { query } from '../harness/stores.js';
import { Link } from './link.js';

type Part = 'postgres' | 'kafka';
const PARTS: Part[] = ['postgres', 'kafka'];

/** A Postgres and a Kafka broker that nothing else uses, so that they can be crashed. Clients reach each by a link. */
export class Backend {
  private readonly folder = scratch('backend');

  private constructor(readonly links: Record<Part, Link>) {}

  static async start() {
    const backend = new Backend({ postgres: await Link.open(), kafka: await Link.open() });
    // Postgres runs as another user when the tests run as root.
    chmodSync(backend.folder, 0o755);
    await Promise.all(PARTS.map((part) => backend.bringUp(part)));
    return backend;
  }

  get settings() {
    return {
      DATABASE_URL: `postgres://stillsafe@127.0.0.1:${this.links.postgres.port}/postgres`,
      KAFKA_BROKERS: `127.0.0.1:${this.links.kafka.port}`,
      KAFKA_PARTITIONS: '3',
    };
  }

  query(sql: string, params: unknown[] = []) {
    return query(`postgres://stillsafe@127.0.0.1:${this.links.postgres.target}/postgres`, sql, params);
  }

  async crash(part: Part) {
    await this.script('stop', part);
  }

  async bringUp(part: Part) {
    const { stdout } = await this.script('start', part);
    this.links[part].target = Number(stdout.split(':').at(-1));
  }

  async stop() {
    await Promise.allSettled(PARTS.map((part) => this.crash(part)));
    for (const part of PARTS) this.links[part].close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private script(action: 'start' | 'stop', part: Part) {
    const env = { ...process.env, KAFKA_PROXY_PORT: String(this.links.kafka.port) };
    return promisify(execFile)('bash', [join(ROOT, 'e2e/cluster/cluster.sh'), action, this.folder, part], { env });
  }
}
