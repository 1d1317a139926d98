import type { EvidenceIndex, ToolStateIndex } from '../../../contracts/bundle.js';
import type { Check } from '../../../contracts/events/pipeline.js';
import { isBefore, resolvedBy, sighted, versionIn } from './history.js';
import type { Standing, ToolHistory, VersionHistory } from './history.js';
import { releaseOrder } from './release-order.js';

export interface Subject {
  readonly check: Check;
  readonly version: string;
  /** Whether release, scan and observation are those of the version's final verdict. */
  readonly unchanged: boolean;
  /** The pins of the tool's watches. Null follows the tool. */
  readonly watches: readonly (string | null)[];
}

function uncondemned(history: ToolHistory, state: ToolStateIndex | null): ToolStateIndex | null {
  return state && !history.condemned.includes(state.release) ? state : null;
}

/** A state that is unfit to be the baseline hands on its own, so that a second bad release cannot launder the first. */
function baselineFrom(history: ToolHistory, final: Standing | null): ToolStateIndex | null {
  if (!final) return null;
  return (final.drifted ? null : uncondemned(history, final.state)) ?? uncondemned(history, final.index.baseline);
}

/** The other versions that this one succeeds, the nearest first. */
function predecessors(history: ToolHistory, { check, version }: Subject): VersionHistory[] {
  const others = (entries: VersionHistory[]): VersionHistory[] =>
    entries.filter((entry) => entry.version !== version && entry.final);
  const samePin = check.passing ? [] : others(resolvedBy(history, check.target.version));
  const inTurn = samePin.filter(({ sightings }) => sightings.some(({ at }) => !isBefore(check.requested_at, at)));
  if (inTurn.length > 0) return inTurn;
  // Looking at an old version must not compare it with a later one, which would show every gain as a loss.
  const order = releaseOrder(check.target.surface);
  if (!order) return [];
  const followed = others(resolvedBy(history, null));
  const known = followed.length > 0 ? followed : others(sighted(history, () => true));
  return known.filter((entry) => order(entry.version, version) < 0).sort((a, b) => order(b.version, a.version));
}

function nearest(history: ToolHistory, subject: Subject): ToolStateIndex | null {
  const states = predecessors(history, subject).map(({ final }) => baselineFrom(history, final));
  return states.find((state) => state !== null) ?? null;
}

function chooseState(history: ToolHistory, subject: Subject): ToolStateIndex | null {
  const { check, version, unchanged, watches } = subject;
  const { final, sightings } = versionIn(history, version);
  if (check.since !== null && check.since !== version) {
    const since = versionIn(history, check.since).final;
    if (since) return since.state;
  }
  if (final?.drifted && final.index.baseline) return final.index.baseline;

  const pin = check.target.version;
  const followed = watches.includes(null);
  const watched = followed || watches.includes(pin) || watches.includes(version);
  // Two versions that are pinned side by side do not succeed one another.
  const sideBySide = watches.includes(version) && watches.some((other) => other !== version);
  const succeeds = followed || (watches.length > 0 && !sideBySide);
  // A version that was looked at by name before a watch arrived at it has not yet been compared for that watch.
  const arrives = watches.includes(pin) && pin !== version && !sightings.some((seen) => seen.pin === pin);
  if (succeeds && (!final || (arrives && final.index.accepted_by === null))) {
    const state = nearest(history, subject);
    if (state) return state;
  }
  if (unchanged) return final?.index.baseline ?? null;
  return watched ? (baselineFrom(history, final) ?? (succeeds ? nearest(history, subject) : null)) : null;
}

/** What a check is compared with. While drift is open its time stands still, so that waiting does not clear it. */
export function chooseBaseline(
  history: ToolHistory,
  subject: Subject,
): Pick<EvidenceIndex, 'baseline' | 'compared_at'> {
  const baseline = chooseState(history, subject);
  if (!baseline) return { baseline, compared_at: null };
  const times = history.versions.flatMap(({ version, final }) => {
    const holds = final?.drifted || (subject.unchanged && version === subject.version);
    return holds && final?.index.baseline?.release === baseline.release ? (final.index.compared_at ?? []) : [];
  });
  return {
    baseline,
    compared_at: times.reduce((a, b) => (isBefore(b, a) ? b : a), times[0] ?? subject.check.requested_at),
  };
}
