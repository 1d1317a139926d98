import { join } from 'node:path';
import type { ReleaseMetadata } from '../../../../contracts/evidence/release.js';
import { MIB } from '../../../../infra/archive/limits.js';
import { unpack } from '../../../../infra/archive/unpack.js';
import { GitHubClient } from '../../../../infra/registries/github/client.js';
import type { IngestContext } from '../../surface.js';

/** Wider than a package's limits, because a large repository is sampled rather than refused. */
const LIMITS = { maxBytes: 4096 * MIB, maxEntries: 300_000, maxRatio: 1000 };

export interface Checkout {
  readonly commit: string;
  readonly folder: string;
  /** Links that were left out because they lead out of the repository or nowhere. */
  readonly skippedLinks: string[];
  readonly private: boolean;
  readonly metadata: ReleaseMetadata;
}

/** Resolves the ref first, so that the files are those of the commit that the verdict names. */
export async function checkOut(repo: string, ref: string | null, context: IngestContext): Promise<Checkout> {
  const github = new GitHubClient(context.settings, context.outbound);
  const facts = await github.repository(repo);
  const commit = await github.resolve(repo, ref);
  const [file, folder] = [join(context.scratch, 'commit.tar.gz'), join(context.scratch, 'commit')];
  await github.download(repo, commit, file);
  const { skippedLinks } = await unpack(file, { format: 'tar', strip: 1, outsideLinks: 'skip' }, folder, LIMITS);
  const metadata = {
    description: facts.description ?? undefined,
    homepage: facts.homepage || undefined,
    repository: `github.com/${repo}`.toLowerCase(),
    keywords: facts.topics,
    deprecated: facts.archived ? 'The repository is archived.' : undefined,
  };
  return { commit, folder, skippedLinks, private: facts.private, metadata };
}
