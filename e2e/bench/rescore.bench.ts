import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { aMatch, aTree } from '../../services/scoring/evidence.fixture.js';
import { eventually } from '../harness/eventually.js';
import { ROOT } from '../harness/paths.js';
import { Stage } from '../verdicts/stage.js';

const TOOLS = Number(process.argv[2] ?? 1000);
const tree = aTree(...Array.from({ length: 100 }, (_, n) => ({ name: `dep-${n}`, via: ['parent@1.0.0'] })));

const stage = new Stage();
// The built services, since tsx emits none of the metadata that Nest injects by.
const { Runtime } = await import(join(ROOT, 'dist/services/runtime.js'));
await stage.start('kafka', Runtime);

async function allRead(decision: string) {
  const sql = 'select count(*) from api.catalog where decision = $1 and decision_final';
  await eventually(async () => (await stage.db.row<{ count: number }>(sql, [decision]))?.count === TOOLS, 600_000);
}

const checks = await stage.events.transaction(async () => {
  const begun = [];
  for (let n = 0; n < TOOLS; n++) {
    const steps = await stage.begin(`npm:tool-${n}`, '1.0.0', { release: { tree } });
    for (const step of [steps.observe, steps.scan, steps.match]) await step();
    begun.push(steps);
  }
  return begun;
});
await allRead('safe');

const [started, cpu] = [performance.now(), process.cpuUsage()];
await stage.events.transaction(async () => {
  for (const { rematch } of checks) await rematch(aMatch({ malicious: 'listed', path: ['dep-1@1.0.0'] }));
});
await allRead('do_not_connect');
const { user, system } = process.cpuUsage(cpu);
const each = (ms: number) => `${(ms / TOOLS).toFixed(2)} ms`;
console.log(
  `${TOOLS} certified tools scored again, revoked and shown: ${each(performance.now() - started)} each,`,
  `with ${each((user + system) / 1000)} of this process's CPU`,
);
await stage.runtime.stop();
