import type { Cause } from '../../../contracts/events/envelope.js';
import type { AdvisoryMatch } from '../../../contracts/evidence/advisories.js';

export type News = Pick<Cause, 'kind' | 'subject'>;

function sameFlaw(a: AdvisoryMatch, b: AdvisoryMatch): boolean {
  return (
    a.package.name === b.package.name &&
    a.package.version === b.package.version &&
    (a.id === b.id || a.aliases.includes(b.id) || b.aliases.includes(a.id))
  );
}

/** Those of `matches` that `others` lack, or hold without calling them malicious. */
function beyond(matches: readonly AdvisoryMatch[], others: readonly AdvisoryMatch[]): AdvisoryMatch[] {
  return matches.filter(
    (match) =>
      !others.some(
        (other) =>
          sameFlaw(match, other) &&
          (!match.malicious || other.malicious === 'listed' || other.malicious === match.malicious),
      ),
  );
}

function leading(matches: readonly AdvisoryMatch[]): AdvisoryMatch | undefined {
  return matches.find(({ malicious }) => malicious) ?? matches.find(({ path }) => path.length === 0) ?? matches[0];
}

/**
 * What a change of matches means for a release. A late alias, a new severity or a fix is neither a new flaw nor a
 * withdrawal: it is upkeep, which alerts only if the verdict moves.
 */
export function newsOf(before: readonly AdvisoryMatch[], after: readonly AdvisoryMatch[]): News {
  const gained = leading(beyond(after, before));
  if (gained) return { kind: 'advisory', subject: gained.id };
  const lost = leading(beyond(before, after));
  return lost ? { kind: 'withdrawal', subject: lost.id } : { kind: 'schedule', subject: null };
}
