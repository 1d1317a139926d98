import { z } from 'zod';

const Descriptor = z.object({
  mediaType: z.string().default(''),
  digest: z.string().regex(/^sha256:[0-9a-f]{64}$/),
  size: z.int().min(0),
  artifactType: z.string().nullish(),
  annotations: z.record(z.string(), z.string()).nullish(),
  platform: z.object({ os: z.string(), architecture: z.string() }).nullish(),
});
export type Descriptor = z.infer<typeof Descriptor>;

/** An index has `manifests`; the manifest of one image has `config` and `layers`. */
export const Manifest = z.object({
  manifests: z.array(Descriptor).nullish(),
  config: Descriptor.optional(),
  layers: z.array(Descriptor).nullish(),
});
export type Manifest = z.infer<typeof Manifest>;

export const MANIFEST_TYPES = [
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
  'application/vnd.docker.distribution.manifest.v2+json',
].join(', ');

const words = z.array(z.string()).nullish();

export const ImageConfig = z.object({
  created: z.string().nullish(),
  config: z
    .object({
      User: z.string().nullish(),
      Env: words,
      Entrypoint: words,
      Cmd: words,
      WorkingDir: z.string().nullish(),
      Labels: z.record(z.string(), z.string()).nullish(),
      ExposedPorts: z.record(z.string(), z.unknown()).nullish(),
      Healthcheck: z.object({ Test: words }).nullish(),
    })
    .nullish(),
  history: z.array(z.object({ created: z.string().nullish(), created_by: z.string().nullish() })).nullish(),
});
export type ImageConfig = z.infer<typeof ImageConfig>;
