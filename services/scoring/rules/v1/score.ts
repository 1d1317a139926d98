import { CANARY_LEAK_RULE } from '../../../../contracts/evidence/observation.js';
import type { Finding } from '../../../../contracts/finding.js';
import { RULESET_1 as NUMBERS } from '../../../../contracts/ruleset.js';
import type { TierBand } from '../../../../contracts/ruleset.js';
import type { ScoreStep } from '../../../../contracts/verdict.js';
import { counted, counts, maliciousMatch } from './facts.js';
import type { Facts } from './facts.js';

/** One move of the score: points added, then a ceiling that no later step can lift it over. */
interface Move {
  readonly step: string;
  readonly detail: string;
  readonly points?: number;
  readonly cap?: number;
}

/** Findings are worst first, so each rule counts at its worst. */
function oncePerRule(findings: readonly Finding[]): Finding[] {
  const first = new Map<string, Finding>();
  for (const finding of findings) if (!first.has(finding.rule)) first.set(finding.rule, finding);
  return [...first.values()];
}

function provenance({ coverage }: Facts): Move[] {
  if (coverage.provenance.status !== 'verified') return [];
  return [{ step: 'provenance', points: NUMBERS.provenance_bonus, detail: 'Build provenance verifies' }];
}

function ownFindings({ findings }: Facts): Move[] {
  const own = findings.filter((finding) => counts(finding) && !['dependency', 'sandbox'].includes(finding.source));
  const spent = { critical: 0, high: 0, medium: 0, low: 0 };
  const moves: Move[] = oncePerRule(own).map(({ rule, severity, source }) => {
    const room = (NUMBERS.penalty_limits[severity] ?? Infinity) - spent[severity];
    const penalty = Math.min(NUMBERS.penalties[severity], room);
    spent[severity] += penalty;
    return { step: 'finding', points: -penalty, detail: `${rule} (${severity}, ${source})` };
  });
  const critical = own.find(({ severity, source }) => severity === 'critical' && source !== 'advisory');
  if (critical) moves.push({ step: 'critical_cap', cap: NUMBERS.critical_cap, detail: `${critical.rule} is critical` });
  return moves;
}

function dependencyAdvisories({ findings }: Facts): Move[] {
  const { weights, limit, half_weight } = NUMBERS.dependency_advisories;
  const flaws = oncePerRule(findings.filter(({ source }) => source === 'dependency'));
  if (flaws.length === 0) return [];
  const weight = flaws.reduce((total, { severity }) => total + weights[severity], 0);
  const penalty = Math.floor((limit * weight) / (weight + half_weight));
  const detail = `${counted(flaws.length, 'flaw')} in dependencies, weighing ${weight}`;
  return [{ step: 'dependency_advisories', points: -penalty, detail }];
}

function sandbox({ evidence, findings }: Facts): Move[] {
  const { critical_cap, high_cap, high_penalty, clean_bonus } = NUMBERS.sandbox;
  const seen = findings.filter(({ source }) => source === 'sandbox');
  const critical = seen.find(({ rule, severity }) => rule === CANARY_LEAK_RULE || severity === 'critical');
  if (critical) return [{ step: 'sandbox', cap: critical_cap, detail: `${critical.rule} in the sandbox` }];
  const high = seen.find(({ severity }) => severity === 'high');
  if (high) return [{ step: 'sandbox', points: -high_penalty, cap: high_cap, detail: `${high.rule} in the sandbox` }];
  const finished = evidence.final && evidence.observation?.status === 'exercised';
  if (!finished || evidence.observation_attestation === null) return [];
  if (seen.some(({ severity }) => severity !== 'low')) return [];
  return [{ step: 'sandbox', points: clean_bonus, detail: 'Nothing bad happened under the conditions of this run' }];
}

function thinEvidence({ coverage: { files_read, scan_depth } }: Facts): Move[] {
  const remote = scan_depth === 'live';
  const thin = NUMBERS.thin_evidence.find(({ files }) => files_read <= files);
  const detail = `Only ${counted(files_read, remote ? 'tool definition' : 'file')} to read`;
  if (thin) return [{ step: 'thin_evidence', cap: thin.cap, detail }];
  return remote ? [{ step: 'thin_evidence', cap: NUMBERS.remote_cap, detail: 'The code was not seen' }] : [];
}

function malicious({ evidence }: Facts): Move[] {
  const listed = maliciousMatch(evidence, 'listed');
  return listed ? [{ step: 'malicious', cap: 0, detail: `${listed.package.name} is listed in ${listed.id}` }] : [];
}

function tally(moves: readonly Move[]): { score: number; steps: ScoreStep[] } {
  const steps: ScoreStep[] = [];
  let score = 0;
  let ceiling = 100;
  for (const { step, detail, points = 0, cap = ceiling } of moves) {
    ceiling = Math.min(ceiling, cap);
    const next = Math.min(score + points, ceiling);
    steps.push({ step, points: next - score, score: next, detail });
    score = next;
  }
  if (score < 0) steps.push({ step: 'clamp', points: -score, score: 0, detail: 'No score is below 0' });
  return { score: Math.max(score, 0), steps };
}

export function trustScore(facts: Facts): { score: number; staticScore: number; steps: ScoreStep[] } {
  const start: Move = { step: 'start', points: NUMBERS.start, detail: 'Every tool starts here' };
  const before = [start, ...provenance(facts), ...ownFindings(facts), ...dependencyAdvisories(facts)];
  const after = [...thinEvidence(facts), ...malicious(facts)];
  return { ...tally([...before, ...sandbox(facts), ...after]), staticScore: tally([...before, ...after]).score };
}

export function tierOf(score: number): TierBand {
  const band = NUMBERS.tiers.find(({ from }) => score >= from);
  if (!band) throw new RangeError(`No tier holds the score ${score}.`);
  return band;
}
