// Runs the corpus's MCP servers under each isolation, then the release series. Arguments narrow it to the targets that
// contain them. It needs the real registries.
import { setTimeout } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { Finding } from '../../contracts/finding.js';
import type { Verdict } from '../../contracts/verdict.js';
import { sharedLines } from '../harness/paths.js';
import { Stillsafe } from '../harness/stillsafe.js';

const SERVERS_IN_CORPUS = 22;
const wanted = (target: string) =>
  process.argv.length < 3 || process.argv.slice(2).some((part) => target.includes(part));
const serious = ({ findings }: Verdict, source: Finding['source']) =>
  findings.filter((finding) => finding.source === source && ['critical', 'high'].includes(finding.severity));

/** The time runs from when the release has been ingested to the final, signed verdict. */
async function check(stillsafe: Stillsafe, request: object) {
  const { body } = await stillsafe.api('POST', '/v1/checks', request);
  const firstStage = body.stage;
  let began = performance.now();
  for (; ; await setTimeout(50)) {
    const { stage, verdict, error } = await stillsafe.get(`/v1/checks/${body.id}`);
    if (error) throw new Error(error.message);
    if (stage === firstStage) began = performance.now();
    if (stage === 'done') return { verdict: verdict as Verdict, seconds: (performance.now() - began) / 1000 };
  }
}

const servers = sharedLines('corpus.txt').slice(0, SERVERS_IN_CORPUS).filter(wanted);

async function measureCorpus(stillsafe: Stillsafe) {
  const times: number[] = [];
  let exercised = 0;
  for (const target of servers) {
    const { verdict, seconds } = await check(stillsafe, { target, rerun: true });
    times.push(seconds);
    if (verdict.sandbox.status === 'exercised') exercised++;
    console.log(
      target,
      verdict.decision,
      verdict.sandbox.status,
      `${seconds.toFixed(1)} s`,
      verdict.decision === 'safe' ? (verdict.sandbox.detail ?? '') : verdict.decision_reason,
    );
    for (const { severity, message } of serious(verdict, 'sandbox')) console.log(`  ${severity}: ${message}`);
  }
  times.sort((a, b) => a - b);
  console.log(
    `${exercised} of ${times.length} exercised; median ${times[times.length >> 1]?.toFixed(1)} s, slowest ${times.at(-1)?.toFixed(1)} s`,
  );
}

async function measureDrift(stillsafe: Stillsafe) {
  for (const line of sharedLines('release-series.txt').filter(wanted)) {
    const [tool, ...versions] = line.split(' ');
    for (const [index, version] of versions.entries()) {
      const { verdict } = await check(stillsafe, { target: `${tool}@${version}`, since: versions[index - 1] });
      console.log(
        `${tool}@${version}`,
        verdict.sandbox.status,
        serious(verdict, 'drift').map(({ message }) => message),
      );
    }
  }
}

const stillsafe = await Stillsafe.start('embedded', { STILLSAFE_SOURCES: 'npm,pypi', STILLSAFE_SANDBOX: 'bwrap' });
try {
  // These download everything, so that the timed checks download nothing.
  await pLimit(3).map(servers, (target) => check(stillsafe, { target }));
  for (const isolation of ['gvisor', 'bwrap']) {
    console.log(`\n${isolation}`);
    await stillsafe.restart({ STILLSAFE_SANDBOX: isolation });
    await measureCorpus(stillsafe);
  }
  await measureDrift(stillsafe);
} finally {
  await stillsafe.stop();
}
