import { lstat, readdir, readlink, realpath } from 'node:fs/promises';
import { isAbsolute, join, posix, sep } from 'node:path';
import type { Release } from '../../../../contracts/evidence/release.js';
import type { SkippedFile } from '../../../../contracts/finding.js';
import { MIB } from '../../../../infra/archive/limits.js';
import { Failure } from '../../../../infra/failure.js';
import type { IngestContext } from '../../surface.js';
import { storeFolder } from '../plain-release.js';
import { isMedia, shortened, withinBudget } from '../reading-order.js';
import type { SizedFile } from '../reading-order.js';
import { lockedTree } from './lockfiles.js';

const BUDGET = { files: 10_000, bytes: 64 * MIB };
const MAX_ENTRIES = 300_000;

export interface Listing {
  readonly folder: string;
  readonly files: SizedFile[];
  readonly links: string[];
  /** Links that lead out of the folder or nowhere. They are never followed. */
  readonly strayLinks: string[];
}

export async function listFolder(path: string): Promise<Listing> {
  const folder = await realpath(path);
  const listing: Listing = { folder, files: [], links: [], strayLinks: [] };
  const prefixes = [''];
  let entries = 0;
  for (const prefix of prefixes) {
    for (const entry of await readdir(join(folder, prefix), { withFileTypes: true })) {
      if (++entries > MAX_ENTRIES) throw new Failure('too_large', `The folder has over ${MAX_ENTRIES} entries.`);
      const path = prefix + entry.name;
      if (entry.isDirectory() && entry.name !== '.git') prefixes.push(`${path}/`);
      else if (entry.isFile()) listing.files.push({ path, size: (await lstat(join(folder, path))).size });
      else if (entry.isSymbolicLink()) ((await staysIn(folder, path)) ? listing.links : listing.strayLinks).push(path);
    }
  }
  return listing;
}

async function staysIn(folder: string, link: string): Promise<boolean> {
  const target = await readlink(join(folder, link));
  if (isAbsolute(target) || posix.join(posix.dirname(link), target).split('/')[0] === '..') return false;
  const end = await realpath(join(folder, link)).catch(() => '');
  return (end + sep).startsWith(folder + sep);
}

export function strayLink(path: string, loaded: boolean): SkippedFile {
  return { path, reason: 'a link that leads outside the folder or nowhere', loaded };
}

/** Stores as much of a folder as the budget allows, shipped code first, and reads its lockfiles. */
export async function readFolder(
  { folder, files, links }: Listing,
  skipped: readonly SkippedFile[],
  context: IngestContext,
): Promise<Pick<Release, 'archives' | 'artifact_digest' | 'tree' | 'lock' | 'skipped' | 'sampled'>> {
  const { taken, left } = withinBudget(files, BUDGET);
  const kept = new Set([...taken.map(({ path }) => path), ...links]);
  for (const path of kept) kept.add(posix.dirname(path));
  const archive = await storeFolder(folder, context, (path) => kept.has(path));
  const unread = left.map(({ path }) => ({ path, reason: 'past the size budget', loaded: false }));
  return {
    archives: taken.length > 0 ? [archive] : [],
    artifact_digest: archive.digest,
    ...(await lockedTree({ folder, files: files.map(({ path }) => path).sort() }, context)),
    skipped: shortened([...skipped, ...unread]),
    sampled: left.some(({ path }) => !isMedia(path)),
  };
}
