import { parse } from 'smol-toml';
import { z } from 'zod';
import { sourceOf } from './graph.js';
import type { Locked, LockReader } from './graph.js';

const Lock = z.object({
  package: z
    .array(
      z.object({
        name: z.string(),
        version: z.string(),
        source: z.string().optional(),
        dependencies: z.array(z.string()).default([]),
      }),
    )
    .default([]),
});

/** Cargo.lock does not mark development dependencies, so they are included. */
export const readCargoLock: LockReader = (text) => {
  const crates = Lock.parse(parse(text)).package;
  const onlyVersion = new Map(crates.map(({ name, version }) => [name, version]));
  const keyOf = (reference: string): string => {
    const [name = '', version = onlyVersion.get(name)] = reference.split(' ');
    return `${name} ${version}`;
  };
  const packages = new Map<string, Locked>();
  const roots: string[] = [];
  for (const { name, version, source, dependencies } of crates) {
    const needs = dependencies.map(keyOf);
    if (source === undefined) roots.push(...needs);
    else packages.set(`${name} ${version}`, { name, version, ...sourceOf(name, source), needs });
  }
  return { ecosystem: 'crates.io', packages, roots, all: true };
};
