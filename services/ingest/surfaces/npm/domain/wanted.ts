import npa from 'npm-package-arg';
import type { PackageJson } from '../../../../../infra/registries/npm/packument.js';

/** What a dependency's spec asks for. An alias is the package that it points to. */
export type Wanted =
  | { origin: 'registry'; name: string; range: string }
  | { origin: 'git' | 'url' | 'local'; name: string; spec: string };

export function wantedBy(name: string, spec: string): Wanted {
  try {
    const parsed = npa.resolve(name, spec);
    const real = parsed.type === 'alias' ? parsed.subSpec : parsed;
    if (real.registry) return { origin: 'registry', name: real.name ?? name, range: real.fetchSpec ?? '*' };
    return { origin: real.type === 'git' ? 'git' : real.type === 'remote' ? 'url' : 'local', name, spec };
  } catch {
    // Such as `workspace:` and `link:`, which only other package managers read.
    return { origin: 'local', name, spec };
  }
}

export function isPackageName(name: string): boolean {
  return name !== '' && wantedBy(name, '*').origin === 'registry';
}

const EDGE_KINDS = ['dependencies', 'optionalDependencies', 'peerDependencies'] as const;

export interface Edge {
  readonly name: string;
  readonly spec: string;
  readonly kind: (typeof EDGE_KINDS)[number];
}

export function bundledNames({ bundleDependencies, bundledDependencies, dependencies }: PackageJson): string[] {
  const bundled = bundleDependencies ?? bundledDependencies;
  return bundled === true ? Object.keys(dependencies ?? {}) : bundled || [];
}

/** The dependencies that an install brings in. Where a name repeats, optional wins over plain and plain over peer. */
export function edgesOf(manifest: PackageJson): Edge[] {
  const edges = new Map<string, Edge>();
  for (const kind of ['peerDependencies', 'dependencies', 'optionalDependencies'] as const) {
    for (const [name, spec] of Object.entries(manifest[kind] ?? {})) {
      if (kind !== 'peerDependencies' || !manifest.peerDependenciesMeta?.[name]?.optional)
        edges.set(name, { name, spec, kind });
    }
  }
  return [...edges.values()];
}

/** npm resolves by the registry's manifest while the code was written against its own, so both are followed. */
export function mergeManifests(listed: PackageJson, packed: PackageJson): PackageJson {
  const merged = { ...packed, ...listed, _hasShrinkwrap: listed._hasShrinkwrap };
  for (const kind of EDGE_KINDS) merged[kind] = { ...packed[kind], ...listed[kind] };
  return merged;
}
