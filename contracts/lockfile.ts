import { z } from 'zod';
import { Digest } from './primitives.js';

export const LOCKFILE_NAME = 'stillsafe.lock';
export const LOCKFILE_VERSION = 1;

/** What a target gave when it was reviewed. */
export const Pin = z.strictObject({
  version: z.string(),
  artifact_digest: Digest,
  /** Null when it has no tool list that could be seen. */
  tools_hash: Digest.nullable(),
  /** Whether the running server listed its tools, or they were read from its code. The two hashes may differ. */
  tools_from: z.enum(['server', 'code']).optional(),
  /** It was named on the command line, so it stays although no file declares it. */
  named: z.literal(true).optional(),
});
export type Pin = z.infer<typeof Pin>;

export const Lockfile = z.strictObject({
  lockfile_version: z.literal(LOCKFILE_VERSION),
  /** Files and folders that declare tools, beyond the project's usual configs. Relative to the lockfile. */
  files: z.array(z.string()).default([]),
  /** By target, as the project asks for it. A local folder is relative to the lockfile. */
  tools: z.record(z.string(), Pin),
});
export type Lockfile = z.infer<typeof Lockfile>;
