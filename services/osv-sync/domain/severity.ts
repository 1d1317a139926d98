import cvss from 'ae-cvss-calculator';
import type { Severity } from '../../../contracts/primitives.js';

export interface Rating {
  readonly type: string;
  readonly score: string;
}

const WORDS = new Map<string, Severity>([
  ['critical', 'critical'],
  ['high', 'high'],
  ['moderate', 'medium'],
  ['medium', 'medium'],
  ['low', 'low'],
  ['negligible', 'low'],
]);

/** A distribution's own word knows how the package is built, so it comes first; then the newest CVSS. */
const PREFERENCE = ['Ubuntu', 'CVSS_V4', 'CVSS_V3', 'CVSS_V2'];

function baseScore({ type, score: vector }: Rating): number | undefined {
  try {
    if (type === 'CVSS_V4') {
      const parsed = new cvss.Cvss4P0(vector);
      return parsed.isBaseFullyDefined() ? parsed.calculateScores().overall : undefined;
    }
    const third = vector.startsWith('CVSS:3.0') ? cvss.Cvss3P0 : cvss.Cvss3P1;
    const parsed = type === 'CVSS_V2' ? new cvss.Cvss2(vector) : new third(vector);
    return parsed.isBaseFullyDefined() ? parsed.calculateScores().base : undefined;
  } catch {
    return undefined;
  }
}

function severityOfRating({ type, score }: Rating): Severity | undefined {
  if (type === 'Ubuntu') return WORDS.get(score.toLowerCase());
  const points = baseScore({ type, score });
  if (points === undefined) return undefined;
  // The second version of CVSS has no critical band.
  if (points >= 9 && type !== 'CVSS_V2') return 'critical';
  if (points >= 7) return 'high';
  return points >= 4 ? 'medium' : 'low';
}

/** From the best rating that can be read, or else from the database's own word for it. */
export function severityOf(ratings: readonly Rating[], word: string | undefined): Severity | null {
  for (const rating of PREFERENCE.flatMap((type) => ratings.filter((each) => each.type === type))) {
    const severity = severityOfRating(rating);
    if (severity) return severity;
  }
  return WORDS.get(word?.toLowerCase() ?? '') ?? null;
}
