import { z } from 'zod';

const Entry = z.object({
  name: z.string().optional(),
  version: z.string().optional(),
  resolved: z.string().optional().catch(undefined),
});
type Entry = z.infer<typeof Entry>;

interface Nested extends Entry {
  dependencies?: Record<string, Nested> | undefined;
}
const Nested: z.ZodType<Nested> = Entry.extend({ dependencies: z.lazy(() => z.record(z.string(), Nested)).optional() });

function flatten(dependencies: Record<string, Nested> = {}, prefix = ''): [string, Entry][] {
  return Object.entries(dependencies).flatMap(([name, { dependencies: below, ...entry }]): [string, Entry][] => {
    const path = `${prefix}node_modules/${name}`;
    return [[path, entry], ...flatten(below, `${path}/`)];
  });
}

/** A shrinkwrap's packages by install path. */
export const Shrinkwrap = z.record(z.string(), Entry);
export type Shrinkwrap = z.infer<typeof Shrinkwrap>;

/** npm-shrinkwrap.json in the format of any npm version. */
export const ShrinkwrapFile = z
  .object({ packages: Shrinkwrap.optional(), dependencies: z.record(z.string(), Nested).optional() })
  .transform(({ packages, dependencies }): Shrinkwrap => packages ?? Object.fromEntries(flatten(dependencies)));

/** A package's place within the shrinkwrap that governs it. */
export interface Pinned {
  readonly shrinkwrap: Shrinkwrap;
  readonly path: string;
}

const REGISTRY_TARBALL = /\/((?:@[^/]+\/)?([^/]+))\/-\/(?:@[^/]+\/)?\2-(\d[^/]*)\.tgz$/;

/** The address decides what is installed, whatever name and version the entry claims. */
function specOf(
  name: string,
  { name: real = name, version, resolved }: Entry,
  onRegistry: (url: string) => boolean,
): string | undefined {
  if (resolved) {
    const [, published, , exact] = REGISTRY_TARBALL.exec(resolved) ?? [];
    return published && onRegistry(resolved) ? `npm:${published}@${exact}` : resolved;
  }
  // The oldest format writes an alias or a git address as the version.
  return version && /^\d/.test(version) ? `npm:${real}@${version}` : version;
}

/** What the shrinkwrap installs for `name`, looked up as Node would from `from`. */
export function pinOf(
  name: string,
  { shrinkwrap, path: from }: Pinned,
  onRegistry: (url: string) => boolean,
): { spec: string; pinned: Pinned } | undefined {
  for (let folder = from; ; folder = folder.slice(0, Math.max(folder.lastIndexOf('/node_modules/'), 0))) {
    const path = `${folder && `${folder}/`}node_modules/${name}`;
    const entry = shrinkwrap[path];
    const spec = entry && specOf(name, entry, onRegistry);
    if (spec) return { spec, pinned: { shrinkwrap, path } };
    if (!folder) return undefined;
  }
}
