import type { Finding } from '../../../contracts/finding.js';
import { SEVERITIES } from '../../../contracts/primitives.js';

export type Hit = Pick<Finding, 'severity' | 'file' | 'message' | 'path'>;

/** A rule about something that the static scanner never sees, such as model weights or an image's config. */
export interface ArtifactRule<Subject> {
  readonly id: string;
  readonly kind: 'defect' | 'capability';
  readonly remedy: string;
  check(subject: Subject): Hit[];
}

const MAX_HITS = 20;

export function applyRules<Subject>(rules: readonly ArtifactRule<Subject>[], subject: Subject): Finding[] {
  const rank = ({ severity }: Hit): number => SEVERITIES.indexOf(severity);
  return rules.flatMap((rule) =>
    rule
      .check(subject)
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MAX_HITS)
      .map((hit) => ({
        ...hit,
        rule: rule.id,
        source: 'static' as const,
        kind: rule.kind,
        installed: true,
        line: null,
        message: hit.message.replace(/\s+/g, ' ').slice(0, 400),
        remedy: rule.remedy,
      })),
  );
}
