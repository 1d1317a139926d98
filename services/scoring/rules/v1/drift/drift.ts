import type { Evidence } from '../../../../../contracts/bundle.js';
import type { Finding } from '../../../../../contracts/finding.js';
import { oneLine } from '../facts.js';
import { confirmedBehaviourChanges } from './behaviour.js';
import { changedBytes, movedTag } from './bytes.js';
import type { Change } from './change.js';
import { codeChanges } from './code.js';
import { definitionChanges } from './definitions.js';
import { dependencyChanges } from './dependencies.js';
import { installChanges } from './install.js';
import { originChanges } from './origin.js';

const COMPARISONS = [installChanges, originChanges, dependencyChanges, definitionChanges, codeChanges, movedTag];

function toFinding(baseline: string, { before = null, after = null, ...change }: Change): Finding {
  return {
    source: 'drift',
    kind: null,
    installed: true,
    file: null,
    line: null,
    ...change,
    message: `${oneLine(change.message, 300)} (baseline ${baseline})`,
    change: { baseline, before, after },
  };
}

export function driftOf(evidence: Evidence): Finding[] {
  const { baseline, confirmation } = evidence;
  const replaced = changedBytes(evidence).map((change) => toFinding(evidence.version, change));
  if (!baseline || evidence.release.parts) return replaced;
  const comparison = { before: baseline, after: evidence, at: evidence.compared_at };
  const changes = [
    ...confirmedBehaviourChanges(baseline.observation, evidence.observation, confirmation),
    ...COMPARISONS.flatMap((compare) => compare(comparison)),
  ];
  return [...replaced, ...changes.map((change) => toFinding(baseline.version, change))];
}
