import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { digestOf } from '../../infra/signing/digest.js';
import { ROOT } from '../harness/paths.js';
import { performance } from 'node:perf_hooks';
import { Stillsafe } from '../harness/stillsafe.js';
import { query } from '../harness/stores.js';

const TOOLS = 100_000;
const REQUESTS = 40;
const QUERIES = [
  '',
  'sort=trust',
  'sort=verification',
  'sort=freshness',
  'sort=adoption',
  'q=weather',
  'q=tool-77777',
  'q=absent',
  'surface=pypi&decision=review',
  'certified=true',
];

const stillsafe = await Stillsafe.start('kafka', { KAFKA_BROKERS: '' }, ['api']);

async function time(route: string) {
  const times: number[] = [];
  for (let request = 0; request <= REQUESTS; request++) {
    const started = performance.now();
    await stillsafe.get(route.replace('{id}', `npm:tool-${1 + request * 2400}`));
    if (request > 0) times.push(performance.now() - started);
  }
  times.sort((a, b) => a - b);
  const at = (share: number) => times[Math.ceil(share * REQUESTS) - 1]!.toFixed(0);
  console.log(`${route} at ${TOOLS} tools: median ${at(0.5)} ms, p95 ${at(0.95)} ms`);
}

try {
  const database = stillsafe.env.DATABASE_URL!;
  await query(
    database,
    `insert into api.catalog (tool, surface, description, version, decision, trust_score, verification_score, reach, checked_at)
     select surface || ':tool-' || n, surface,
       'An MCP server for ' || (array['weather', 'mail', 'files', 'search', 'maps'])[1 + n % 5] || ' ' || md5(n::text),
       '1.0.0', case when n % 11 = 0 then 'review' else 'safe' end, 30 + n % 71, n % 101, n::bigint * 7919 % 1000003,
       now() - (n % 48) * interval '1 hour'
     from generate_series(1, ${TOOLS}) n, lateral (select case when n % 3 = 0 then 'pypi' else 'npm' end) s (surface);
     insert into api.certified select tool, version, true, false, tool, null, '{}', '', now(), now()
     from api.catalog where trust_score = 100;
     analyze`,
  );
  const { attestation } = JSON.parse(readFileSync(join(ROOT, 'e2e/released/0.1.0/bundle.json'), 'utf8'));
  await query(database, 'insert into evidence values ($1, $2)', [digestOf(attestation), deflateRawSync(attestation)]);
  await query(
    database,
    `insert into api.tools select tool, version, false from api.catalog;
     insert into api.releases select tool, version, '', '${digestOf(attestation)}', '', decision, false, '', checked_at
     from api.catalog;
     insert into api.verdicts select tool, n, version, attestation, evidence, true, true, false, checked_at, checked_at
     from api.releases, generate_series(1, 3) n;
     analyze`,
  );
  for (const parameters of QUERIES) await time(`/v1/catalog?${parameters}`);
  for (const rest of ['', '/history', '/timeline']) await time(`/v1/tools/{id}${rest}`);
} finally {
  await stillsafe.stop();
}
