import type { BehavioralObservation } from '../../../contracts/evidence/observation.js';
import type { Release } from '../../../contracts/evidence/release.js';
import type { Surface } from '../../../contracts/target.js';

const NEVER_RUN: Partial<Record<Surface, string>> = {
  mcp: 'A remote server is probed, not run.',
  'mcp-registry': 'A registry name is not run: its packages are.',
  crates: 'Crates are read, not run.',
  hf: 'Models are read, not loaded.',
  oci: 'Container images are read, not run.',
};

/** Why the sandbox has nothing to do for a release, if that is so. */
export function whyNotRunnable({ surface, archives }: Release): string | undefined {
  return NEVER_RUN[surface] ?? (archives.length === 0 ? 'It has no files to run.' : undefined);
}

export function notRun(release: Release, detail: string): BehavioralObservation {
  return {
    type: 'BehavioralObservation',
    tool: release.tool,
    version: release.version,
    artifact_digest: release.artifact_digest,
    observed_at: null,
    isolation: null,
    status: 'not_run',
    cause: null,
    detail,
    findings: [],
    tools: null,
    tools_called: [],
    profile: [],
    verification: null,
  };
}
