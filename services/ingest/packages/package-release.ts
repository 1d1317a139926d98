import type { Release } from '../../../contracts/evidence/release.js';
import type { Target } from '../../../contracts/target.js';
import type { PublishedFile } from './published-file.js';

type Common = Omit<Release, 'package' | 'private' | 'metadata' | 'tree' | 'lock' | 'provenance'>;

/** What is the same in every release whose files are all in its archives. `installed` is the one that users get. */
export function packageRelease(
  { tool, surface }: Target,
  version: string,
  installed: PublishedFile,
  ...others: PublishedFile[]
): Common {
  return {
    tool,
    surface,
    version,
    scan_depth: 'artifact',
    artifact_digest: installed.archive.digest,
    archives: [installed, ...others].map(({ archive }) => archive),
    definitions: null,
    findings: [],
    files_read: 0,
    skipped: [],
    sampled: false,
  };
}
