import { existsSync } from 'node:fs';
import { chmod, mkdir, readFile, symlink, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import pLimit from 'p-limit';
import ssri from 'ssri';
import { z } from 'zod';
import { MAX_DOWNLOAD_BYTES } from '../../../infra/archive/limits.js';
import { unpack } from '../../../infra/archive/unpack.js';
import { Failure } from '../../../infra/failure.js';
import { npmClient } from '../../../infra/registries/npm/client.js';
import { chunksOf } from '../../../infra/registries/reply.js';
import { isRecord, parseJson } from '../domain/text.js';
import { makeReadable } from './context.js';
import type { StagingContext } from './context.js';

const Platforms = z.array(z.string()).optional().catch(undefined);
const Entry = z.object({
  name: z.string().optional(),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  dev: z.boolean().optional(),
  inBundle: z.boolean().optional(),
  bin: z.record(z.string(), z.string()).optional().catch(undefined),
  os: Platforms,
  cpu: Platforms,
  libc: Platforms,
});
type Entry = z.infer<typeof Entry>;
const Lockfile = z.object({ packages: z.record(z.string(), Entry) });

/** A repository's lockfile is untrusted, so a location must be plain package folders. */
const LOCATION = /^(?:(?:^|\/)node_modules\/(?:@\w[\w.-]*\/)?\w[\w.~-]*)+$/;
const DOWNLOADS_AT_ONCE = 8;
const MAX_PACKAGES = 3000;
const MAX_TREE_BYTES = 2 ** 31;

function suits(list: readonly string[] | undefined, ours: string): boolean {
  if (!list) return true;
  return (
    !list.includes(`!${ours}`) &&
    (list.includes(ours) || list.includes('any') || list.every((item) => item.startsWith('!')))
  );
}

function wantedEntries(lock: string): [string, Entry][] {
  const libc = existsSync('/etc/alpine-release') ? 'musl' : 'glibc';
  return Object.entries(Lockfile.safeParse(parseJson(lock)).data?.packages ?? {}).filter(
    ([location, entry]) =>
      LOCATION.test(location) &&
      !entry.dev &&
      !entry.inBundle &&
      /^https?:/.test(entry.resolved ?? '') &&
      suits(entry.os, process.platform) &&
      suits(entry.cpu, process.arch) &&
      suits(entry.libc, libc),
  );
}

function download(name: string, { resolved = '', integrity }: Entry, context: StagingContext): Promise<string> {
  return context.cache.entry('tarballs', integrity ?? resolved, async (path) => {
    context.outbound.require('npm');
    const reply = await (await npmClient(context)).file(name, resolved, name);
    await writeFile(path, chunksOf(reply, name, MAX_DOWNLOAD_BYTES));
    if (integrity && !ssri.checkData(await readFile(path), integrity)) {
      throw new Failure('integrity', `The download of ${name} does not match its digest.`);
    }
  });
}

async function linkPrograms(tree: string, location: string, { bin = {} }: Entry): Promise<void> {
  for (const [program, path] of Object.entries(bin)) {
    const file = posix.join(location, posix.join('/', path));
    const link = join(tree, 'node_modules/.bin', program);
    if (!/^\w[\w.-]*$/.test(program) || !existsSync(join(tree, file)) || existsSync(link)) continue;
    await chmod(join(tree, file), 0o755);
    await symlink(`../../${file}`, link);
  }
}

/** From the package itself, since a registry's listing of it can leave scripts out. */
async function hasHooks(folder: string): Promise<boolean> {
  const manifest = parseJson(await readFile(join(folder, 'package.json'), 'utf8').catch(() => ''));
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  return (
    Boolean(scripts.preinstall ?? scripts.install ?? scripts.postinstall) || existsSync(join(folder, 'binding.gyp'))
  );
}

/** Unpacks the packages of a lockfile, running nothing. `hooks.json` lists those that have install hooks. */
export async function npmTree(lock: string, context: StagingContext): Promise<string | null> {
  const entries = wantedEntries(lock);
  if (entries.length === 0) return null;
  if (entries.length > MAX_PACKAGES) throw new Failure('too_large', `It has more than ${MAX_PACKAGES} dependencies.`);
  return context.cache.entry('trees', entries, async (tree) => {
    const nameOf = (location: string): string => location.replace(/^.*node_modules\//, '');
    const tarballs = await pLimit(DOWNLOADS_AT_ONCE).map(entries, async ([location, entry]) => ({
      location,
      entry,
      file: await download(entry.name ?? nameOf(location), entry, context),
    }));
    await mkdir(join(tree, 'node_modules/.bin'), { recursive: true });
    const hooks: string[] = [];
    let maxBytes = MAX_TREE_BYTES;
    // Sorted, a package comes before those nested in it.
    for (const { location, entry, file } of tarballs.sort((a, b) => (a.location < b.location ? -1 : 1))) {
      const layout = { format: 'tar', strip: 1, outsideLinks: 'skip' } as const;
      maxBytes -= (await unpack(file, layout, join(tree, location), { maxBytes })).bytes;
      if (location === `node_modules/${nameOf(location)}`) await linkPrograms(tree, location, entry);
      if (await hasHooks(join(tree, location))) hooks.push(location);
    }
    await writeFile(join(tree, 'hooks.json'), JSON.stringify({ hooks }));
    await makeReadable(tree);
  });
}
