import { join } from 'node:path';
import { z } from 'zod';
import { SourceMatch } from '../../../contracts/evidence/provenance.js';
import type { Provenance } from '../../../contracts/evidence/provenance.js';
import type { Snapshot } from '../../../contracts/primitives.js';
import { unpack } from '../../../infra/archive/unpack.js';
import { Failure } from '../../../infra/failure.js';
import { GitHubClient } from '../../../infra/registries/github/client.js';
import { Memo } from '../memo.js';
import type { PublishedFile } from '../packages/published-file.js';
import type { IngestContext } from '../surface.js';
import { compareSource } from './domain/compare-source.js';
import { indexFiles, readSource } from './read-source.js';

/** A release, as far as its provenance is concerned. */
export interface Built {
  readonly ecosystem: 'npm' | 'pypi';
  readonly name: string;
  readonly private: boolean;
  readonly files: readonly PublishedFile[];
  /** Its folder within the repository, if it declares one. */
  readonly directory?: string | undefined;
}

const Comparison = z.object({ match: SourceMatch, at: z.string() });
/** A commit never changes, so a comparison is made once. */
const comparisons = new Memo('source-match-1', Comparison);
const MAX_REPOSITORY_ENTRIES = 200_000;

async function compare(
  repo: string,
  commit: string,
  built: Built,
  { settings, outbound, scratch }: IngestContext,
): Promise<z.infer<typeof Comparison>> {
  const [tarball, folder] = [join(scratch, 'source.tgz'), join(scratch, 'source')];
  await new GitHubClient(settings, outbound).download(repo, commit, tarball);
  const { files } = await unpack(tarball, { format: 'tar', strip: 1, outsideLinks: 'skip' }, folder, {
    maxEntries: MAX_REPOSITORY_ENTRIES,
  });
  const source = await readSource({ folder, files }, built.name, built.ecosystem, built.directory);
  const artifacts = await Promise.all(built.files.map(async (file) => indexFiles(await file.contents())));
  return { match: compareSource(artifacts, source, built.ecosystem), at: new Date().toISOString() };
}

/** Compares a release with its source at the attested commit, or says why it could not. */
export async function matchSource(
  { repository = '', commit }: Provenance,
  built: Built,
  context: IngestContext,
): Promise<{ match: SourceMatch; snapshot: Snapshot }> {
  const skipped = (
    detail: string,
    status: Snapshot['status'] = 'not_consulted',
  ): { match: SourceMatch; snapshot: Snapshot } => ({
    match: { status: 'not_compared', differences: [], detail },
    snapshot: { source: 'github', status, at: status === 'consulted' ? new Date().toISOString() : null, detail },
  });
  const [, repo] = /^github\.com\/(.+)/.exec(repository) ?? [];
  if (!repo) return skipped('Only a source on GitHub can be compared.');
  if (!commit) return skipped('The attestation names no commit.');
  if (built.private && !context.settings.STILLSAFE_GITHUB_URL)
    return skipped('A private tool is not named to GitHub unless STILLSAFE_GITHUB_URL is set.');
  if (!context.outbound.enabled('github')) return skipped('STILLSAFE_SOURCES does not include github.');

  try {
    const key = [repo, commit, built.directory, built.files.map(({ archive }) => archive.digest)];
    const { match, at } = await comparisons.once(context.db, key, () => compare(repo, commit, built, context));
    return { match, snapshot: { source: 'github', status: 'consulted', at } };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // These messages hold times and addresses, which would make unchanged evidence look new.
    if (error.code === 'rate_limited')
      return skipped("GitHub's rate limit is exhausted. Set GITHUB_TOKEN to raise it.", 'unreachable');
    return error.code === 'unreachable'
      ? skipped('GitHub could not be reached.', 'unreachable')
      : skipped(error.message, 'consulted');
  }
}
