import { parse as parseLeniently } from 'jsonc-parser';
import type { Release } from '../../../../contracts/evidence/release.js';
import { Failure } from '../../../../infra/failure.js';
import { PackageJson } from '../../../../infra/registries/npm/packument.js';
import { readManifest } from '../../packages/published-file.js';
import type { Contents } from '../../packages/published-file.js';
import type { IngestContext } from '../../surface.js';
import { resolveNpmTree } from '../npm/tree.js';

/**
 * The tree that installing a repository's root package.json would give today. It stands in where no lockfile pins
 * anything, and lets the sandbox start the repository. Undefined when the registry cannot tell.
 */
export async function freshTree(
  contents: Contents,
  context: IngestContext,
): Promise<Pick<Release, 'tree' | 'lock'> | undefined> {
  if (!context.outbound.enabled('npm')) return undefined;
  const manifest = PackageJson.safeParse(parseLeniently(await readManifest(contents, 'package.json'))).data;
  if (!manifest) return undefined;
  try {
    return await resolveNpmTree(manifest, context);
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
}
