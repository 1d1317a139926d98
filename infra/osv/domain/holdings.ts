import type { Release } from '../../../contracts/evidence/release.js';
import type { PackageVersion } from '../../../contracts/target.js';

/** A package that a release is or contains. */
export interface Holding {
  readonly package: PackageVersion;
  /** `name@version` from a direct dependency down to the package. Empty for the tool itself. */
  readonly path: string[];
  readonly private: boolean;
}

/** What advisories can be about. A git, URL or local dependency is not the package that shares its name. */
export function holdingsOf(release: Release): Holding[] {
  const dependencies = release.tree.dependencies
    .filter(({ origin }) => origin === 'registry')
    .map(({ ecosystem, name, version, via, private: hidden = false }) => ({
      package: { ecosystem, name, version },
      path: [...via, `${name}@${version}`],
      private: hidden,
    }));
  if (!release.package) return dependencies;
  return [{ package: release.package, path: [], private: release.private }, ...dependencies];
}
