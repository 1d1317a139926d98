import type { Advisories } from '../../../contracts/evidence/advisories.js';
import type { Snapshot } from '../../../contracts/primitives.js';
import { orderOf } from '../../../infra/osv/domain/ecosystem.js';
import type { FolderState } from '../../../infra/osv/mirror.js';

/** While its source is down, the mirror still answers for this long. */
const FRESH_MS = 24 * 3_600_000;

export interface Coverage {
  readonly status: Advisories['status'];
  readonly snapshot: Snapshot;
}

export function notConsulted(detail: string, status: Coverage['status'] = 'not_consulted'): Coverage {
  return { status, snapshot: { source: 'osv', status: 'not_consulted', at: null, detail } };
}

export function consulted(at: string, detail: string): Coverage {
  return { status: 'checked', snapshot: { source: 'osv', status: 'consulted', at, detail } };
}

/** How far the mirror can answer for one folder. */
export function mirrorCoverage(folder: string, state: FolderState | undefined, now: number): Coverage {
  if (!orderOf(folder)) return notConsulted(`${folder} packages are not matched against advisories.`);
  const at = state?.synced_at ?? null;
  if (at !== null && (!state?.problem || now - Date.parse(at) < FRESH_MS)) return consulted(at, 'mirror');
  const detail = state?.problem ?? `OSV's ${folder} records are not loaded yet.`;
  if (state?.absent && at === null) return notConsulted(detail);
  return { status: 'unreachable', snapshot: { source: 'osv', status: 'unreachable', at, detail } };
}

/** A release is only as well checked as the worst and oldest of its ecosystems. */
export function worstCoverage(parts: readonly Coverage[]): Coverage {
  const [oldest] = [...parts].sort((a, b) => Date.parse(a.snapshot.at ?? '') - Date.parse(b.snapshot.at ?? ''));
  return (
    parts.find(({ status }) => status === 'unreachable') ??
    parts.find(({ status }) => status === 'not_consulted') ??
    oldest ??
    notConsulted('The release holds no package that OSV could list.', 'not_applicable')
  );
}
