import { z } from 'zod';

/** Publishers write these fields and registries pass them on unchecked, so one of the wrong type counts as absent. */
const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

const text = lenient(z.string());
const texts = lenient(z.union([z.array(z.string()), z.string().transform((one) => [one])]));
const textMap = lenient(
  z.record(z.string(), z.unknown()).transform((map) => {
    const entries = Object.entries(map).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
    return Object.fromEntries(entries);
  }),
);
const bundled = lenient(z.union([z.array(z.string()), z.boolean()]));

/** The parts of a package.json that decide what gets installed and run. */
export const PackageJson = z.object({
  name: text,
  version: text,
  description: text,
  homepage: text,
  keywords: texts,
  mcpName: text,
  repository: lenient(
    z.union([
      z.string().transform((url) => ({ url, directory: undefined })),
      z.object({ url: z.string(), directory: text }),
    ]),
  ),
  scripts: textMap,
  gypfile: lenient(z.boolean()),
  bin: lenient(z.union([z.string(), z.record(z.string(), z.string())])),
  engines: textMap,
  os: texts,
  cpu: texts,
  libc: texts,
  dependencies: textMap,
  optionalDependencies: textMap,
  peerDependencies: textMap,
  peerDependenciesMeta: lenient(z.record(z.string(), z.object({ optional: lenient(z.boolean()) }))),
  bundleDependencies: bundled,
  bundledDependencies: bundled,
  _hasShrinkwrap: lenient(z.boolean()),
});
export type PackageJson = z.infer<typeof PackageJson>;

/** One version as the registry describes it. */
export const Manifest = PackageJson.extend({
  deprecated: lenient(z.union([z.string(), z.literal(true).transform(() => 'Deprecated')])),
  hasInstallScript: lenient(z.boolean()),
  _npmUser: lenient(z.object({ name: z.string() })),
  dist: z
    .object({
      tarball: text,
      integrity: text,
      shasum: text,
      signatures: lenient(z.array(z.unknown()).transform((signatures) => signatures.length > 0)),
      attestations: lenient(z.object({ url: text })),
    })
    .prefault({}),
});
export type Manifest = z.infer<typeof Manifest>;

export const Packument = z
  .object({
    name: text,
    'dist-tags': textMap.transform((tags) => tags ?? {}),
    versions: z.record(z.string(), Manifest.catch({ dist: {} })).default({}),
    /** When each version was published, unpublished ones included. */
    time: textMap.transform((times) => times ?? {}),
  })
  // An error page in JSON would otherwise read as a package that has lost all its versions.
  .refine((packument) => packument.name !== undefined || Object.keys(packument.versions).length > 0);
export type Packument = z.infer<typeof Packument>;

/** npm leaves a placeholder where it has taken a package down. */
export function isSecurityPlaceholder(manifest: Manifest): boolean {
  return /^0\.0\.\d+-security/.test(manifest.version ?? '') && /security holding/i.test(manifest.description ?? '');
}
