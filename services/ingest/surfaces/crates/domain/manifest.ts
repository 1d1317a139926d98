import { posix } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { InstallStep } from '../../../../../contracts/evidence/release.js';
import { Failure } from '../../../../../infra/failure.js';

const text = z.string().optional().catch(undefined);

const Package = z.object({
  description: text,
  homepage: text,
  repository: text,
  keywords: z.array(z.string()).optional().catch(undefined),
  build: z.union([z.boolean(), z.string(), z.array(z.string())]).optional(),
});

const Manifest = z.object({
  package: Package.optional(),
  /** The name that the oldest crates use for `package`. */
  project: Package.optional(),
  lib: z
    .object({
      path: text,
      'proc-macro': z.boolean().optional(),
      proc_macro: z.boolean().optional(),
      'crate-type': z.array(z.string()).optional(),
    })
    .optional(),
});
export type Manifest = z.infer<typeof Manifest>;

export function readManifest(bytes: Buffer | undefined, crate: string): Manifest {
  if (!bytes) throw new Failure('bad_archive', `${crate} has no Cargo.toml.`);
  try {
    const manifest = Manifest.parse(parse(new TextDecoder().decode(bytes)));
    return { ...manifest, package: manifest.package ?? manifest.project };
  } catch (cause) {
    throw new Failure('bad_archive', `The Cargo.toml of ${crate} is not a valid manifest.`, { cause });
  }
}

/** What of the crate runs on the machine that builds it. */
export function buildStepsOf({ package: { build = true } = {}, lib }: Manifest, files: Set<string>): InstallStep[] {
  const scripts = typeof build === 'boolean' ? ['build.rs'].filter((name) => build && files.has(name)) : [build].flat();
  const isMacro = lib?.['proc-macro'] || lib?.proc_macro || lib?.['crate-type']?.includes('proc-macro');
  return [
    ...scripts.map((name) => ({ kind: 'build.rs' as const, name: posix.normalize(name), command: null })),
    ...(isMacro ? [{ kind: 'proc-macro' as const, name: lib?.path ?? 'src/lib.rs', command: null }] : []),
  ];
}

/** The files that a Rust source file may pull in through `mod`, `#[path]` or `include!`. */
export function modulesOf(path: string, source: string): string[] {
  const folders = [posix.dirname(path), path.replace(/\.rs$/, '')];
  const declared = [...source.matchAll(/\bmod\s+(\w+)\s*;/g)].flatMap(([, name]) => [`${name}.rs`, `${name}/mod.rs`]);
  const named = [...source.matchAll(/(?:\bpath\s*=|include!\s*\()\s*"([^"]+)"/g)].map(([, name = '']) => name);
  return [...declared, ...named].flatMap((name) => folders.map((folder) => posix.join(folder, name)));
}
