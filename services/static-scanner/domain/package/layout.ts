import type { InstallStep } from '../../../../contracts/evidence/release.js';
import type { Site } from '../syntax/form.js';

export interface Step extends InstallStep {
  readonly at: Site;
}

/** What one ecosystem's manifests say about a package. */
export interface Layout {
  /** The name that it gives itself. */
  readonly name?: string | undefined;
  /** Files that a user loads or runs. */
  readonly entries: readonly string[];
  /** Files that run at install, build or interpreter start. */
  readonly installers: readonly string[];
  readonly steps: readonly Step[];
  /** True when `entries` is all there is, so that what they do not reach is not installed. */
  readonly isComplete: boolean;
}

export const NO_LAYOUT: Layout = { entries: [], installers: [], steps: [], isComplete: false };
