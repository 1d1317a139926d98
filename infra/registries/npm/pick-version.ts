import pickManifest from 'npm-pick-manifest';
import type { Packument } from './packument.js';

/** The version that `npm install NAME@wanted` would take, or undefined if there is none. Null means `latest`. */
export function pickVersion(packument: Packument, wanted: string | null): string | undefined {
  // npm also prefers versions whose `engines` fit its own Node, which is not the Node that will run the tool.
  const versions = Object.entries(packument.versions).map(
    ([version, { deprecated }]) => [version, { version, deprecated }] as const,
  );
  try {
    return pickManifest({ ...packument, versions: Object.fromEntries(versions) }, wanted ?? 'latest').version;
  } catch {
    return wanted === null ? pickVersion(packument, '*') : undefined;
  }
}
