import { z } from 'zod';
import { ToolStateIndex } from '../bundle.js';
import { Finding } from '../finding.js';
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
  /** The newest scanned version whose final verdict is still `safe`, and whose tree admits no known bad release. */
  last_safe_version: z.string().nullable(),
  private: z.boolean(),
  checked_at: Timestamp,
};

export const MarkChange = z.enum(['granted', 'revoked']);

const certification = {
  tool: z.string(),
  version: z.string(),
  attestation: Digest,
  reason: z.string(),
  private: z.boolean(),
};

/** What scoring must remember of a verdict to choose later baselines. */
export const Lineage = z.object({
  /** The check that it answers. A null `pin` follows the tool. */
  check: z
    .object({
      pin: z.string().nullable(),
      requested_at: Timestamp,
      passing: z.boolean(),
      replaced: z.boolean().optional(),
    })
    .nullable(),
  ruleset: z.int(),
  /** Whether it has high or critical drift. */
  drifted: z.boolean(),
  /** What later states are compared with, if this one becomes the baseline. Null when it shows too little for that. */
  state: ToolStateIndex.nullable(),
  /** Sandbox findings and changes of behaviour, which outlive the run that showed them. */
  lasting: z.object({ artifact: Digest, tree: Digest, findings: z.array(Finding) }).nullable(),
});
export type Lineage = z.infer<typeof Lineage>;

export const verdictEvents = {
  /** Scoring's answer to every completed check and every `advisories.matched`. */
  'verdict.issued': v1({ ...outcome, lineage: Lineage }),
  /** An advisory changed while a check of that release waited for the sandbox: its final answer follows the check's. */
  'rescore.deferred': v1({ tool: z.string(), check_id: z.uuid() }),
  /** A tool's verdicts were made by an older ruleset. */
  'rescore.requested': v1({ tool: z.string(), version: z.string(), ruleset: z.int() }),
  /** On the stream `package:ID`: releases that are bad to install. A tree resolved after `out_by` has met them. */
  'package.condemned': v1({
    ecosystem: z.string(),
    name: z.string(),
    versions: z.array(z.string()),
    out_by: Timestamp,
  }),
  /** A fresh install of this release may get a bad one in place of a package that was judged. */
  'tree.outdated': v1({ ...releaseRef, bad: z.object({ name: z.string(), version: z.string() }), out_by: Timestamp }),
  /** Certification's answer to every `verdict.issued`, and to a lapse. Views and alerts follow this one. */
  'verdict.published': v1({
    ...outcome,
    /** Whether this verdict carries the mark. */
    mark: z.boolean(),
    /** What its watches gained or lost. Null while a new release is being checked, and when it takes the mark over. */
    mark_change: MarkChange.nullable(),
    mark_reason: z.string(),
  }),
  /** About the tool's current version only. A grant replaces any earlier grant for the tool. */
  'certification.granted': v1({ ...certification, release: Digest }),
  'certification.revoked': v1(certification),
  /** An operator takes this version's present state as the baseline. */
  'drift.accepted': v1({
    tool: z.string(),
    version: z.string(),
    release: Digest.optional(),
    actor: z.string(),
    reason: z.string().optional(),
    /** The messages of the drift findings that it clears. */
    changes: z.array(z.string()).optional(),
  }),
};
