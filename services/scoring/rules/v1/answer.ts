import type { AdvisoryMatch } from '../../../../contracts/evidence/advisories.js';
import { CANARY_LEAK_RULE } from '../../../../contracts/evidence/observation.js';
import type { Finding } from '../../../../contracts/finding.js';
import type { Severity } from '../../../../contracts/primitives.js';
import { RULESET_1 as NUMBERS } from '../../../../contracts/ruleset.js';
import type { Surface } from '../../../../contracts/target.js';
import type { Decision } from '../../../../contracts/verdict.js';
import { gapsIn, toolsUnseen } from './coverage.js';
import { counted, counts, maliciousMatch, oneLine } from './facts.js';
import type { ScoredFacts } from './facts.js';
import { WITHDRAWN_RULES } from './findings.js';

const SANDBOXED: readonly Surface[] = ['npm', 'pypi', 'github', 'skill'];

function cite(finding: Finding | undefined): string | undefined {
  if (!finding) return undefined;
  const message = oneLine(finding.message, 200).replace(/\.$/, '');
  if (finding.file === null || message.includes(finding.file)) return message;
  return `${message} (${oneLine(finding.file, 80)}${finding.line === null ? '' : `:${finding.line}`})`;
}

function listing(match: AdvisoryMatch | undefined, claim: string): string | undefined {
  if (!match) return undefined;
  const { name, version } = match.package;
  return `${match.path.length === 0 ? 'This version' : `Its dependency ${name}@${version}`} ${claim} (${match.id})`;
}

function blocking({ findings }: ScoredFacts, severity: Severity): Finding | undefined {
  const deciding = findings.filter(({ source }) => ['static', 'sandbox', 'drift'].includes(source));
  const matching = deciding.filter((finding) => counts(finding) && finding.severity === severity);
  // What changed says more than what has been there all along.
  return matching.find(({ source }) => source === 'drift' && severity === 'high') ?? matching[0];
}

function reasonToRefuse(facts: ScoredFacts): string | undefined {
  return (
    cite(facts.findings.find(({ rule, source }) => source === 'sandbox' && rule === CANARY_LEAK_RULE)) ??
    listing(maliciousMatch(facts.evidence, 'listed'), 'is listed as malicious') ??
    cite(blocking(facts, 'critical'))
  );
}

function reasonToReview(facts: ScoredFacts): string | undefined {
  const { evidence, findings, coverage, score } = facts;
  const unread = coverage.files_skipped.find(({ loaded }) => loaded);
  return (
    cite(blocking(facts, 'high')) ??
    listing(maliciousMatch(evidence, 'suspected'), 'may be malicious, as other versions are') ??
    cite(findings.find(({ source }) => source === 'advisory')) ??
    cite(findings.find(({ source, rule }) => source === 'maintenance' && WITHDRAWN_RULES.includes(rule))) ??
    (toolsUnseen(evidence) ? 'The server needs credentials, so its definitions were not seen' : undefined) ??
    (unread && oneLine(`${unread.path} could not be read: ${unread.reason}`, 200)) ??
    (score < NUMBERS.review_below ? `The trust score is ${score}, under ${NUMBERS.review_below}` : undefined)
  );
}

function reasonToTrust({ findings, coverage }: ScoredFacts): string {
  const notable = findings.filter((finding) => counts(finding) && finding.severity !== 'low');
  if (coverage.scan_depth === 'live') {
    const state = notable.length === 0 ? 'are clean' : 'have nothing blocking';
    return `The tool definitions ${state}, and the code was not seen`;
  }
  const files = counted(coverage.files_read, 'file');
  if (notable.length > 0) return `Nothing blocking in ${files}, with ${counted(notable.length, 'finding')} to know of`;
  if (coverage.files_read < NUMBERS.mark.files) return `Nothing found, but there was little code to inspect (${files})`;
  return `Nothing blocking in ${files}`;
}

function sandboxCaveat({ evidence: { final, observation, release } }: ScoredFacts): string[] {
  if (!final) return ['the sandbox is still running'];
  if (!SANDBOXED.includes(release.surface) || observation?.status === 'exercised') return [];
  if (observation?.status === 'partial') return ['the sandbox run did not finish'];
  return [observation?.status === 'not_exercised' ? 'it did not start in the sandbox' : 'the sandbox did not run'];
}

function decide(facts: ScoredFacts): [Decision, string] {
  const refusal = reasonToRefuse(facts);
  if (refusal) return ['do_not_connect', refusal];
  const doubt = reasonToReview(facts);
  return doubt ? ['review', doubt] : ['safe', reasonToTrust(facts)];
}

export function answer(facts: ScoredFacts): { decision: Decision; reason: string } {
  const [decision, fact] = decide(facts);
  return { decision, reason: [fact, ...gapsIn(facts.evidence), ...sandboxCaveat(facts)].join('; ') };
}
