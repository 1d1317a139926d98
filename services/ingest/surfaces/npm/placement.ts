import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Edge } from './domain/wanted.js';

/** A package as npm's placement sees it. Every spec is a registry range that one of the given packages satisfies. */
export interface Placeable {
  readonly name: string;
  readonly version: string;
  readonly latest: boolean;
  readonly edges: readonly Edge[];
}

/** Packages by install path, the root's being empty. `needs` holds install paths too. */
export const Placement = z.record(
  z.string(),
  z.object({ id: z.string(), optional: z.boolean(), needs: z.array(z.string()) }),
);
export type Placement = z.infer<typeof Placement>;

const REGISTRY = 'http://placement.invalid/';

function dependencyFields(edges: readonly Edge[]): object {
  const fields: Partial<Record<Edge['kind'], Record<string, string>>> = {};
  for (const { kind, name, spec } of edges) (fields[kind] ??= {})[name] = spec;
  return fields;
}

function packumentOf(name: string, packages: readonly Placeable[]): object {
  const versions = packages.map(
    ({ version, edges }) => [version, { name, version, ...dependencyFields(edges) }] as const,
  );
  return {
    name,
    'dist-tags': { latest: packages.find(({ latest }) => latest)?.version },
    versions: Object.fromEntries(versions),
  };
}

/**
 * Lays packages out in node_modules with npm's own algorithm, which decides where one version serves several ranges.
 * It is handed every packument, and can reach neither the network nor the user's files.
 */
export async function place(
  edges: readonly Edge[],
  packages: readonly Placeable[],
  scratch: string,
): Promise<Placement> {
  if (edges.length === 0) return { '': { id: '', optional: false, needs: [] } };
  const { default: Arborist } = await import('@npmcli/arborist');
  const path = await mkdtemp(join(scratch, 'placement-'));
  await writeFile(join(path, 'package.json'), JSON.stringify(dependencyFields(edges)));
  const packumentCache = {
    has: () => true,
    get: (key: string) => {
      const name = decodeURIComponent(key.slice(key.indexOf(REGISTRY) + REGISTRY.length));
      return packumentOf(
        name,
        packages.filter((candidate) => candidate.name === name),
      );
    },
  };
  const refused = { allowGit: 'none', allowRemote: 'none', allowFile: 'none', allowDirectory: 'none' };
  // `force` settles conflicts between peers as a user would have to, instead of giving no tree.
  const options = { path, cache: path, registry: REGISTRY, offline: true, force: true, packumentCache, ...refused };
  const tree = await new Arborist(options as object).buildIdealTree();

  const placement: Placement = {};
  for (const node of tree.inventory.values()) {
    const needs = [...node.edgesOut.values()].flatMap(({ to }) => (to ? [to.location] : []));
    placement[node.location] = {
      id: node.isRoot ? '' : `${node.packageName}@${node.version}`,
      optional: node.optional,
      needs,
    };
  }
  return placement;
}
