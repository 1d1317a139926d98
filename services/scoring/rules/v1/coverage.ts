import type { Evidence } from '../../../../contracts/bundle.js';
import type { Coverage } from '../../../../contracts/verdict.js';
import { counted } from './facts.js';

function advisoriesUnchecked({ advisories }: Evidence): boolean {
  return advisories.status === 'not_consulted' || advisories.status === 'unreachable';
}

/** A remote server that kept its tool list to itself, as one does behind a sign-in. */
export function toolsUnseen({ release }: Evidence): boolean {
  return release.scan_depth === 'live' && release.definitions === null && !release.parts;
}

/** Every way in which the scan fell short of the whole tool. */
export function gapsIn(evidence: Evidence): string[] {
  const { release, scan } = evidence;
  const unread = [...release.skipped, ...scan.skipped].filter(({ loaded }) => loaded && !toolsUnseen(evidence)).length;
  return [
    advisoriesUnchecked(evidence) && 'advisories were not checked',
    release.sampled && 'only a sample was read',
    unread > 0 && `${counted(unread, 'loaded file')} could not be read`,
    release.tree.status === 'partial' && 'some dependencies were not resolved',
    release.tree.status === 'unresolved' && 'dependencies were not resolved',
  ].filter((gap) => gap !== false);
}

export function coverageOf(evidence: Evidence): Coverage {
  const { release, scan, observation } = evidence;
  const { bundle: _bundle, ...provenance } = release.provenance;
  const ran = observation?.status === 'exercised' || observation?.status === 'partial';
  return {
    surface: release.surface,
    scan_depth: release.scan_depth === 'artifact' && ran ? 'artifact+live' : release.scan_depth,
    artifact_digest: release.artifact_digest,
    complete: gapsIn(evidence).length === 0 && !toolsUnseen(evidence),
    sampled: release.sampled,
    files_read: release.files_read + scan.files_read,
    files_skipped: [...release.skipped, ...scan.skipped],
    dependencies: {
      status: release.tree.status,
      problems: release.tree.problems,
      count: release.tree.dependencies.length,
    },
    provenance,
    sources: evidence.sources,
  };
}
