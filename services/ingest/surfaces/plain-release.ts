import { join } from 'node:path';
import type { Archive, Release } from '../../../contracts/evidence/release.js';
import type { Snapshot, Source } from '../../../contracts/primitives.js';
import type { Target } from '../../../contracts/target.js';
import { pack } from '../../../infra/archive/pack.js';
import type { IngestContext } from '../surface.js';

/** What a release says on a surface that has no dependency tree, provenance or findings of its own. */
export function plainRelease({ tool, surface }: Target): Omit<Release, 'version' | 'artifact_digest'> {
  return {
    tool,
    surface,
    package: null,
    private: false,
    scan_depth: 'artifact',
    archives: [],
    metadata: {},
    tree: { status: 'not_applicable', problems: [], dependencies: [] },
    lock: null,
    provenance: { status: 'absent', detail: 'Stillsafe reads no build provenance on this surface.' },
    definitions: null,
    findings: [],
    files_read: 0,
    skipped: [],
    sampled: false,
  };
}

export function consulted(source: Source): Snapshot {
  return { source, status: 'consulted', at: new Date().toISOString() };
}

/** Hands a folder to the scanner and the sandbox. It must hold a file, since an empty tar does not unpack. */
export async function storeFolder(
  folder: string,
  { artifacts, scratch }: IngestContext,
  keep?: (path: string) => boolean,
): Promise<Archive> {
  const name = 'files.tar.gz';
  await pack(folder, join(scratch, name), keep);
  return { name, digest: await artifacts.putFile(join(scratch, name)), format: 'tar', strip: 0, role: 'files' };
}
