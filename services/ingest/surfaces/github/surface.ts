import type { ReadRelease } from '../../surface.js';
import { consulted, plainRelease } from '../plain-release.js';
import { checkOut } from './checkout.js';
import { listFolder, readFolder, strayLink } from './folder.js';

export const readRelease: ReadRelease = async (target, context) => {
  const checkout = await checkOut(target.name, target.version, context);
  const listing = await listFolder(checkout.folder);
  const skipped = checkout.skippedLinks.map((path) => strayLink(path, false));
  const release = {
    ...plainRelease(target),
    ...(await readFolder(listing, skipped, context)),
    version: checkout.commit,
    private: checkout.private,
    scan_depth: 'repo-only' as const,
    metadata: checkout.metadata,
  };
  return { release, snapshots: [consulted('github')] };
};
