import { randomUUID } from 'node:crypto';
import type { INestMicroservice, Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Cause } from '../../contracts/events/envelope.js';
import type { EventData } from '../../contracts/events/index.js';
import type { AdvisoryMatch } from '../../contracts/evidence/advisories.js';
import type { ServiceName } from '../../contracts/primitives.js';
import { readSettings } from '../../infra/config/settings.js';
import { EventStore, newCause } from '../../infra/eventing/store/event-store.js';
import { NEST_OPTIONS, rootModule, serviceOf } from '../../infra/platform/service.js';
import { parseTarget } from '../../infra/domain/targets/parse-target.js';
import { Runtime } from '../../services/runtime.js';
import { aRelease, aRun, aScan } from '../../services/scoring/evidence.fixture.js';
import type { Sketch } from '../../services/scoring/evidence.fixture.js';
import { eventually } from '../harness/eventually.js';
import { runCommand, TOKEN } from '../harness/stillsafe.js';
import { newStore } from '../harness/stores.js';
import type { Bus } from '../harness/stores.js';

export interface Options extends Sketch {
  since?: string;
  passing?: boolean;
  replaced?: boolean;
  requested_at?: string;
  osvDown?: boolean;
}

/**
 * Real scoring, certification and api on a real store and bus. The test speaks for the services before them, which
 * lets it choose their results and the order in which they arrive.
 */
export class Stage {
  runtime!: Runtime;
  events!: EventStore;
  url = '';
  private clock = 0;

  async start(bus: Bus) {
    const env = { STILLSAFE_PORT: '0', STILLSAFE_TOKEN: TOKEN, STILLSAFE_PUBLIC: 'true', STILLSAFE_SOURCES: 'none' };
    const names = ['scoring', 'certification', 'api'] as const;
    this.runtime = await Runtime.create(readSettings({ ...env, ...(await newStore(bus)) }), names);
    this.events = new EventStore('ingest', this.db, this.runtime.platform.log);
    this.url = (await this.runtime.start())!;
    // Scenarios run timed work at times of their choosing, which a sweep by the real clock would undo.
    await this.runtime.platform.scheduler.stop();
  }

  get db() {
    return this.runtime.platform.db;
  }

  async api(path: string, { token = TOKEN as string | null, method = 'GET' } = {}) {
    const response = await fetch(this.url + path, {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
    const text = await response.text();
    return {
      status: response.status,
      body: response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text,
    };
  }

  async get(path: string) {
    const { status, body } = await this.api(path);
    if (status !== 200) throw new Error(`GET ${path} gave ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  tool(id: string, rest = '') {
    return this.get(`/v1/tools/${encodeURIComponent(id)}${rest}`);
  }

  run(...args: string[]) {
    const { STILLSAFE_DATA_DIR } = this.runtime.platform.settings;
    return runCommand(args, { STILLSAFE_URL: this.url, STILLSAFE_DATA_DIR });
  }

  /** A second copy of a service, which consumes nothing, so that a test can run its timed work at a chosen time. */
  async timedWork<T>(name: ServiceName, module: Type, controller: Type<T>) {
    const { platform } = this.runtime;
    const events = new EventStore(name, platform.db, platform.log);
    let app!: INestMicroservice;
    await serviceOf(platform, events, async (strategy) => {
      app = await NestFactory.createMicroservice(rootModule(platform, events, module), { ...NEST_OPTIONS, strategy });
      return app;
    });
    return app.get(controller);
  }

  watch(text: string) {
    const target = parseTarget(text);
    return this.events.append('watch.added', target.tool, { watchlist: randomUUID(), target });
  }

  now() {
    this.clock = Math.max(Date.now(), this.clock + 1);
    return new Date(this.clock).toISOString();
  }

  /** Ingests a release, and returns each later service's answer for the test to give. */
  async begin(text: string, version: string, options: Options = {}) {
    const { evidence } = this.runtime.platform;
    const target = parseTarget(text);
    const { tool } = target;
    const release = aRelease({ tool, version, ...options.release });
    const { since = null, passing, replaced, requested_at = this.now() } = options;
    const check = { id: randomUUID(), target, requested_at, since, passing, replaced, rerun: false };
    const ref = { tool, version, release: await evidence.put(release), check_id: check.id };
    const cause = newCause('request');
    await this.events.append('release.ingested', tool, { ...ref, check, snapshots: [] }, { cause });
    const match = async (matches: AdvisoryMatch[], check_id: string | null, under: Cause) => {
      const down = options.osvDown && check_id !== null;
      const advisories = await evidence.put({ status: down ? 'unreachable' : 'checked', matches });
      const snapshot = { source: 'osv', status: down ? 'unreachable' : 'consulted', at: this.now() } as const;
      await this.events.append(
        'advisories.matched',
        tool,
        { ...ref, check_id, advisories, snapshot },
        { cause: under },
      );
      return under;
    };
    return {
      cause,
      scan: async () => {
        const scan = await evidence.put(aScan(options.scan));
        await this.events.append('scan.completed', tool, { ...ref, scan }, { cause });
      },
      match: () => match(options.matches ?? [], check.id, cause),
      rematch: (...matches: AdvisoryMatch[]) => match(matches, null, newCause('advisory')),
      observe: async (run = options.run, confirming = false) => {
        const observed_at = run?.status === 'not_run' ? null : this.now();
        const observation = await evidence.put(aRun({ ...run, observed_at }, release));
        await this.events.append('sandbox.completed', tool, { ...ref, observation, confirming }, { cause });
      },
    };
  }

  /** A whole check. A second run, if one is asked for, repeats the first. */
  async check(text: string, version: string, options: Options = {}) {
    const steps = await this.begin(text, version, options);
    await steps.scan();
    await steps.match();
    await steps.observe();
    await steps.observe(options.run, true);
    const published = await this.settled(steps.cause);
    return { ...steps, published, final: published.at(-1)! };
  }

  /** All that was published under a cause, once the api has seen its final verdict. */
  settled(cause: Cause) {
    return this.published(cause, true);
  }

  published(cause: Cause, final = false) {
    return eventually(async () => {
      const rows = await this.db.rows<{ data: EventData<'verdict.published'> }>(
        `select data from events e where type = 'verdict.published' and cause->>'id' = $1
           and position <= (select position from inbox i where consumer = 'api' and i.stream = e.stream)
         order by position`,
        [cause.id],
      );
      return rows.some(({ data }) => data.verdict.final || !final) && rows.map(({ data }) => data);
    });
  }
}
