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
  for (const parameters of QUERIES) {
    const times: number[] = [];
    for (let request = 0; request <= REQUESTS; request++) {
      const started = performance.now();
      await stillsafe.get(`/v1/catalog?${parameters}`);
      if (request > 0) times.push(performance.now() - started);
    }
    times.sort((a, b) => a - b);
    const at = (share: number) => times[Math.ceil(share * REQUESTS) - 1]!.toFixed(0);
    console.log(`/v1/catalog?${parameters} at ${TOOLS} tools: median ${at(0.5)} ms, p95 ${at(0.95)} ms`);
  }
} finally {
  await stillsafe.stop();
}
