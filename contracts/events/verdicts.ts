import { z } from 'zod';
import { Digest, Timestamp } from '../primitives.js';
import { Decision } from '../verdict.js';
import { v1 } from './envelope.js';
import { releaseRef } from './pipeline.js';

/** Enough of a verdict to route it. `attestation` is the digest of its JWS in the evidence store. */
export const VerdictSummary = z.object({
  version: z.string(),
  attestation: Digest,
  decision: Decision,
  reason: z.string(),
  final: z.boolean(),
  trust_score: z.int(),
  eligible: z.boolean(),
  mark_withheld: z.string().nullable(),
});
export type VerdictSummary = z.infer<typeof VerdictSummary>;

const outcome = {
  ...releaseRef,
  check_id: z.uuid().nullable(),
  /** The digest of the `EvidenceIndex` that lists this verdict's evidence. */
  evidence: Digest,
  verdict: VerdictSummary,
  /** False when the evidence was unchanged, so that the standing verdict was only checked again. */
  changed: z.boolean(),
  /** Whether this is now the tool's current verdict: that of the version it follows, or else its latest check. */
  current: z.boolean(),
  /** The watches that it is news for: null for those that follow the tool, and each pin that resolves to it. */
  follows: z.array(z.string().nullable()),
  /** The final verdict that it replaces for those watches. */
  previous: VerdictSummary.nullable(),
  /** The newest scanned version whose final verdict is still `safe`. */
  last_safe_version: z.string().nullable(),
  private: z.boolean(),
  checked_at: Timestamp,
};

export const MarkChange = z.enum(['granted', 'revoked']);

const certification = { tool: z.string(), version: z.string(), attestation: Digest, reason: z.string() };

export const verdictEvents = {
  /** Scoring's answer to every completed check and every `advisories.matched`. */
  'verdict.issued': v1(outcome),
  /** Certification's answer to every `verdict.issued`, and to a lapse. Views and alerts follow this one. */
  'verdict.published': v1({
    ...outcome,
    mark: z.boolean(),
    mark_change: MarkChange.nullable(),
    mark_reason: z.string(),
  }),
  'certification.granted': v1(certification),
  'certification.revoked': v1(certification),
  /** An operator takes this version's present state as the baseline. */
  'drift.accepted': v1({ tool: z.string(), version: z.string(), actor: z.string() }),
};
