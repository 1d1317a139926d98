import pep440 from '@renovatebot/pep440';

/** PEP 503: `Foo_Bar` and `foo.bar` are `foo-bar`. */
export function normaliseName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

export interface ParsedFilename {
  readonly version: string;
  readonly kind: 'wheel' | 'sdist';
  /** A wheel's `python-abi-platform` tags. */
  readonly tags: readonly string[];
}

const WHEEL = /^([^-]+)-([^-]+)(?:-\d[^-]*)?-([^-]+)-([^-]+)-([^-]+)\.whl$/;
const SDIST = /\.(tar\.gz|tgz|tar|zip)$/;

/** Undefined for another project's file, and for eggs, installers and versions that today's pip refuses. */
export function parseFilename(project: string, filename: string): ParsedFilename | undefined {
  const [, name, version = '', pythons = '', abis = '', platforms = ''] = WHEEL.exec(filename) ?? [];
  if (name) {
    const tags = pythons
      .split('.')
      .flatMap((python) =>
        abis.split('.').flatMap((abi) => platforms.split('.').map((platform) => `${python}-${abi}-${platform}`)),
      );
    return normaliseName(name) === project && pep440.valid(version) ? { version, kind: 'wheel', tags } : undefined;
  }
  if (!SDIST.test(filename)) return undefined;
  // An old sdist's name may itself hold hyphens.
  const parts = filename.replace(SDIST, '').split('-');
  const cut = parts.findIndex((_, index) => normaliseName(parts.slice(0, index).join('-')) === project);
  const rest = parts.slice(cut).join('-');
  return cut > 0 && pep440.valid(rest) ? { version: rest, kind: 'sdist', tags: [] } : undefined;
}
