import { z } from 'zod';
import { Digest, Timestamp } from '../primitives.js';

/** The payload of a signed feed entry. A grant replaces any earlier grant for the tool. */
export const CertificationChange = z.object({
  type: z.enum(['granted', 'revoked']),
  tool: z.string(),
  version: z.string(),
  /** The bytes that a grant covers. */
  artifact_digest: Digest.nullable(),
  /** The digest of the verdict behind the change. */
  attestation: Digest,
  reason: z.string(),
  at: Timestamp,
});
export type CertificationChange = z.infer<typeof CertificationChange>;
