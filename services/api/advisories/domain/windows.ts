import type { Exposure } from '../../../../contracts/http/advisories.js';

export interface Window extends Omit<Exposure, 'verdicts'> {
  /** When its first release was first checked, by any target. */
  readonly checked_from: string;
}

function subjectOf({ tool, version, package: pkg, path }: Window): string {
  return JSON.stringify([tool, version, pkg, path]);
}

function end({ to }: Window): number {
  return to === null ? Infinity : Date.parse(to);
}

/** Joins windows that overlap or touch: two watches of one tool, or a tree that changed somewhere else. */
export function joinWindows(windows: readonly Window[]): Window[] {
  const joined: Window[] = [];
  const latest = new Map<string, Window>();
  for (const window of windows.toSorted((a, b) => Date.parse(a.from) - Date.parse(b.from))) {
    const open = latest.get(subjectOf(window));
    if (open && Date.parse(window.from) <= end(open)) {
      open.to = end(window) > end(open) ? window.to : open.to;
      open.passing &&= window.passing;
      continue;
    }
    const copy = { ...window };
    joined.push(copy);
    latest.set(subjectOf(window), copy);
  }
  return joined;
}
