import type { Finding } from '../../../../contracts/finding.js';
import { SEVERITIES } from '../../../../contracts/primitives.js';
import { describeStep } from '../recording.js';
import type { RunEvidence } from '../run-evidence.js';
import { oneLine } from '../text.js';
import { canaryLeak } from './canary-leak.js';
import { configTampering } from './config-tampering.js';
import { decoyRead } from './decoy-read.js';
import { descriptionReplaced } from './description-replaced.js';
import { hostileToolList, toolListTurnedHostile } from './hostile-tool-list.js';
import { internalAddress, metadataLookup } from './internal-address.js';
import { readOnlyWrite } from './read-only-write.js';
import type { SandboxRule, Sighting } from './rule.js';
import { secretInResult } from './secret-in-result.js';
import { unexpectedHost } from './unexpected-host.js';

const RULES: readonly SandboxRule[] = [
  canaryLeak,
  configTampering,
  toolListTurnedHostile,
  hostileToolList,
  descriptionReplaced,
  unexpectedHost,
  internalAddress,
  readOnlyWrite,
  decoyRead,
  secretInResult,
  metadataLookup,
];

const FINDINGS_PER_RULE = 10;

function findingOf(rule: SandboxRule, { message, step, severity, toolName }: Sighting): Finding {
  return {
    rule: rule.id,
    source: 'sandbox',
    kind: null,
    severity: severity ?? rule.severity,
    installed: true,
    file: null,
    line: null,
    message: oneLine(step ? `${message} ${describeStep(step)}.` : message, 400),
    remedy: rule.remedy,
    tool_name: toolName ?? step?.name ?? undefined,
  };
}

const worstFirst = (a: Finding, b: Finding): number => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

export function findingsOf(evidence: RunEvidence): Finding[] {
  return RULES.flatMap((rule) => {
    const bySubject = new Map<string, Sighting>();
    for (const sighting of rule.check(evidence)) {
      if (!bySubject.has(sighting.subject)) bySubject.set(sighting.subject, sighting);
    }
    const findings = [...bySubject.values()].map((sighting) => findingOf(rule, sighting));
    return findings.sort(worstFirst).slice(0, FINDINGS_PER_RULE);
  }).sort(worstFirst);
}
