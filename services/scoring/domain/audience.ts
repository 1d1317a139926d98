import type { EvidenceIndex } from '../../../contracts/bundle.js';
import type { EventData } from '../../../contracts/events/index.js';
import type { Digest } from '../../../contracts/primitives.js';
import type { Surface } from '../../../contracts/target.js';
import { evolve, resolvedBy, sighted, versionIn } from './history.js';
import type { Issue, VerdictOnRecord, ToolHistory } from './history.js';
import { releaseOrder } from './release-order.js';

type Audience = Pick<EventData<'verdict.issued'>, 'current' | 'follows' | 'previous' | 'last_safe_version'>;

interface Situation {
  readonly surface: Surface;
  /** Releases of the tool that read safe, though a fresh install may get what this verdict shows to be bad. */
  readonly outdated: readonly Digest[];
}

/** The final verdicts that read safe, with no worse interim one after them. */
export function safeVerdicts(history: ToolHistory): VerdictOnRecord[] {
  return history.versions.flatMap(({ final, interim }) =>
    final?.summary.decision === 'safe' && (interim?.summary.decision ?? 'safe') === 'safe' ? final : [],
  );
}

function lastSafeVersion(history: ToolHistory, { surface, outdated }: Situation): string | null {
  const safe = safeVerdicts(history).filter(({ index }) => !outdated.includes(index.release));
  const order = releaseOrder(surface);
  safe.sort((a, b) =>
    order ? order(b.summary.version, a.summary.version) : Date.parse(b.requested_at) - Date.parse(a.requested_at),
  );
  return safe[0]?.summary.version ?? null;
}

/** Whom a verdict is news for, and what they were told before. */
export function audienceOf(before: ToolHistory, issue: Issue, index: EvidenceIndex, situation: Situation): Audience {
  const { version, verdict } = issue;
  const { check } = issue.lineage;
  const after = evolve(before, issue, index);
  const own = versionIn(after, version);
  const pins = own.sightings.map(({ pin }) => pin).filter((pin) => resolvedBy(after, pin)[0] === own);
  const named = sighted(after, () => true);
  // An interim verdict on a version asked for by name knows nothing of the verdict that it would displace.
  const current = resolvedBy(after, null)[0] ?? named.find(({ final }) => final) ?? named[0];
  const overtaken = verdict.final && check !== null && own.interim !== null;

  const moved = check && (check.passing || pins.includes(check.pin));
  const told = moved ? resolvedBy(before, check.passing ? null : check.pin).find(({ final }) => final) : undefined;
  // The check of its successor was asked for with this one, and may finish later.
  const followers = check?.replaced ? pins.filter((pin) => pin !== null) : pins;
  return {
    current: current === own && !overtaken,
    follows: check?.passing ? [...new Set([null, ...pins])] : followers,
    previous: (told ?? versionIn(before, version)).final?.summary ?? null,
    last_safe_version: lastSafeVersion(after, situation),
  };
}
