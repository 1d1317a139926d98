import type { Cause } from '../../../contracts/events/envelope.js';

const SECOND = 1000;
const MINUTE = 60 * SECOND;

/** A cause that has been silent this long will send no more results. */
export const ABANDONED_MS = 60 * MINUTE;

/** The results of one cause, counted until they can go out as one alert. */
export interface Gathering {
  readonly cause: Cause;
  /** The trace of its first note, which the alert continues. */
  readonly trace: string | null;
  readonly finished: number;
  /** The checks that have an interim verdict and no final one. */
  readonly running: readonly string[];
  /** Whether it has made an alert already. */
  readonly announced: boolean;
  /** When the oldest note that is still unsent was made. */
  readonly noted_at: string | null;
  readonly heard_at: string;
}

export function openGathering(cause: Cause, at: string): Gathering {
  return { cause, trace: null, finished: 0, running: [], announced: false, noted_at: null, heard_at: at };
}

export function countResult(gathering: Gathering, check: string, final: boolean): Gathering {
  const others = gathering.running.filter((id) => id !== check);
  return { ...gathering, finished: gathering.finished + Number(final), running: final ? others : [...others, check] };
}

export function isComplete({ cause, finished }: Gathering): boolean {
  return finished >= cause.size;
}

/** How long to wait for a missing result: since the last one came, and in all. */
function patienceFor(kind: Cause['kind']): { quiet: number; total: number } {
  switch (kind) {
    case 'watch':
    case 'ruleset':
      return { quiet: 5 * MINUTE, total: Infinity };
    case 'advisory':
    case 'withdrawal':
    case 'dependency':
    case 'lapse':
      return { quiet: 30 * SECOND, total: 10 * MINUTE };
    default:
      return { quiet: 30 * SECOND, total: MINUTE };
  }
}

/** `started` is when this process began: time that the server spent down is no sign of a missing result. */
export function isDue(gathering: Gathering, now: number, started: number): boolean {
  const { cause, finished, running, announced, noted_at, heard_at } = gathering;
  if (noted_at === null) return false;
  if (isComplete(gathering) || (!announced && finished + running.length >= cause.size)) return true;
  const waited = (since: string): number => now - Math.max(Date.parse(since), started);
  const { quiet, total } = patienceFor(cause.kind);
  return waited(heard_at) >= quiet || waited(noted_at) >= total;
}
