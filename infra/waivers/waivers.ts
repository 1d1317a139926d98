import type { Finding } from '../../contracts/finding.js';
import { DECISIONS } from '../../contracts/verdict.js';
import type { Decision, SignedVerdict } from '../../contracts/verdict.js';
import type { Waiver } from '../../contracts/waiver.js';

export type Waivable = Pick<SignedVerdict, 'decision' | 'trust_score' | 'findings'> & {
  coverage: Pick<SignedVerdict['coverage'], 'artifact_digest'>;
};

/** A verdict as one team sees it. The signed verdict itself never changes. */
export interface Waived {
  readonly decision: Decision;
  readonly standing: Finding[];
  readonly waived: Finding[];
}

export function isAdvisory(finding: Pick<Finding, 'source'>): boolean {
  return finding.source === 'advisory' || finding.source === 'dependency';
}

/** Every name that a finding goes by. */
export function idsOf(finding: Pick<Finding, 'rule' | 'aliases'>): string[] {
  return [finding.rule, ...(finding.aliases ?? [])];
}

export function covers(waiver: Waiver, finding: Finding): boolean {
  if (isAdvisory(finding)) return idsOf(finding).some((id) => idsOf(waiver).includes(id));
  return (
    waiver.rule === finding.rule &&
    waiver.file === finding.file &&
    waiver.line === finding.line &&
    waiver.tool_name === (finding.tool_name ?? null) &&
    waiver.message === finding.message
  );
}

/** The worst answer that a finding can be the reason for. */
function answerFor(finding: Finding): Decision {
  if (!finding.installed || finding.kind === 'capability') return 'safe';
  if (isAdvisory(finding)) {
    if (finding.malicious === 'listed') return 'do_not_connect';
    return finding.malicious === 'suspected' || finding.source === 'advisory' ? 'review' : 'safe';
  }
  if (finding.severity === 'critical') return 'do_not_connect';
  return finding.severity === 'high' || finding.source === 'maintenance' ? 'review' : 'safe';
}

/** Applies one team's waivers for this tool at the time `now`. */
export function applyWaivers(verdict: Waivable, waivers: readonly Waiver[], now: string): Waived {
  const live = waivers.filter(
    (waiver) =>
      waiver.artifact_digest === verdict.coverage.artifact_digest && Date.parse(waiver.expires_at) > Date.parse(now),
  );
  const waived = verdict.findings.filter((finding) => live.some((waiver) => covers(waiver, finding)));
  const standing = verdict.findings.filter((finding) => !waived.includes(finding));
  const rank = (findings: Finding[]): number => Math.max(0, ...findings.map((f) => DECISIONS.indexOf(answerFor(f))));
  // An answer that no waived finding accounts for rests on something else, such as the score, and so it stands.
  const explained = rank(waived) >= DECISIONS.indexOf(verdict.decision);
  const decision = explained ? DECISIONS[Math.min(rank(standing), DECISIONS.indexOf(verdict.decision))] : undefined;
  return { decision: decision ?? verdict.decision, standing, waived };
}
