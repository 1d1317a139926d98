import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { z } from 'zod';
import { InstallStep } from '../../../../contracts/evidence/release.js';
import { ARCHIVE_LIMITS, inMib, MIB } from '../../../../infra/archive/limits.js';
import type { CratesClient, CrateVersion } from '../../../../infra/registries/crates/client.js';
import { Memo } from '../../memo.js';
import type { IngestContext } from '../../surface.js';
import { walkTar } from '../tar-stream.js';
import { buildStepsOf, modulesOf, readManifest } from './domain/manifest.js';
import { networkUseIn } from './rules/networked-build-script.js';

const MAX_SOURCE_BYTES = 4 * MIB;
const MAX_MODULE_DEPTH = 4;
const MAX_MODULES = 200;

const Build = z.object({ steps: z.array(InstallStep), network: z.string().optional() });
type Build = z.infer<typeof Build>;

/** By checksum: most trees share their crates, and a daily re-check should download none of them again. */
const builds = new Memo('crate-build-1', Build);

/** What a dependency runs at build time. The index does not say, so its `.crate` is read. */
export function buildOf(crate: CrateVersion, client: CratesClient, { db, scratch }: IngestContext): Promise<Build> {
  return builds.once(db, crate.cksum, async () => {
    const file = join(scratch, `dependency-${crate.name}-${crate.vers}.crate`);
    await client.download(crate, file);
    return readBuild(file, `${crate.name} ${crate.vers}`).finally(() => rm(file));
  });
}

async function readBuild(file: string, crate: string): Promise<Build> {
  const { paths, contents } = await readFiles(file, ['Cargo.toml']);
  const steps = buildStepsOf(readManifest(contents.get('Cargo.toml'), crate), paths);
  const sources = new Map<string, string>();
  let wanted = steps.filter(({ kind }) => kind === 'build.rs').map(({ name }) => name);
  for (let depth = 0; wanted.length > 0; depth++) {
    if (depth > MAX_MODULE_DEPTH || wanted.length > MAX_MODULES)
      throw new Error('its build script has too many modules');
    for (const [path, bytes] of (await readFiles(file, wanted)).contents) sources.set(path, bytes.toString());
    const modules = new Set(wanted.flatMap((path) => modulesOf(path, sources.get(path) ?? '')));
    wanted = [...modules].filter((path) => paths.has(path) && !sources.has(path));
  }
  return { steps, network: [...sources.values()].map(networkUseIn).find(Boolean) };
}

async function readFiles(
  file: string,
  wanted: string[],
): Promise<{ paths: Set<string>; contents: Map<string, Buffer> }> {
  const paths = new Set<string>();
  const contents = new Map<string, Buffer>();
  let [inflated, held] = [0, 0];
  await walkTar(
    file,
    (entry) => {
      const path = posix.normalize(entry.path).split('/').slice(1).join('/');
      paths.add(path);
      if (!wanted.includes(path)) return undefined;
      held += entry.size;
      return { bytes: MAX_SOURCE_BYTES, done: (content) => contents.set(path, content) };
    },
    (bytes) => {
      inflated += bytes;
      if (held > MAX_SOURCE_BYTES) throw new Error(`its build script is over ${inMib(MAX_SOURCE_BYTES)}`);
      if (inflated > ARCHIVE_LIMITS.maxBytes || paths.size > ARCHIVE_LIMITS.maxEntries) {
        throw new Error('it unpacks past the size or file-count limit');
      }
    },
  );
  return { paths, contents };
}
