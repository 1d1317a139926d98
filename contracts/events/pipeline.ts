import { z } from 'zod';
import { AdvisoryMatch } from '../evidence/advisories.js';
import { LaunchRecipe } from '../evidence/observation.js';
import { Digest, ServiceName, Snapshot, Source, Timestamp } from '../primitives.js';
import { Target } from '../target.js';
import { v1 } from './envelope.js';

/** One pass of a target through the pipeline. */
export const Check = z.object({
  id: z.uuid(),
  target: Target,
  /** Orders checks of one tool, so that a late result cannot replace a newer one. */
  requested_at: Timestamp,
  /** An exact version, already checked in full, to use as the baseline. */
  since: z.string().nullable(),
  /** Run the sandbox even when this release has an observation. */
  rerun: z.boolean(),
  /** A release that a watched tool passed through between polls: compared and alerted on, never current. */
  passing: z.boolean().optional(),
  /** A removed release that the tool has just fallen back from. Those who follow the tool hear of its successor alone. */
  replaced: z.boolean().optional(),
  /** The `name@version`s to resolve to, as a lockfile pins them. Such a check is also `passing`, and news for nobody. */
  tree: z.array(z.string()).optional(),
  /** The team that asked, which may then see the tool even if it is private. */
  team: z.string().optional(),
});
export type Check = z.infer<typeof Check>;

/** Names the release that a result is about. `release` is its digest in the evidence store. */
export const releaseRef = { tool: z.string(), version: z.string(), release: Digest };

export const FailureCode = z.enum([
  'invalid_target',
  'not_found',
  'unreachable',
  'source_off',
  'forbidden_address',
  'unauthorized',
  'rate_limited',
  'integrity',
  'bad_archive',
  'too_large',
  'bad_response',
  'opted_out',
  'unsupported',
  'internal',
]);
export type FailureCode = z.infer<typeof FailureCode>;

export const CheckFailure = z.object({ code: FailureCode, message: z.string() });
export type CheckFailure = z.infer<typeof CheckFailure>;

/** Each of these is on the tool's stream, unless it says otherwise. */
export const pipelineEvents = {
  'check.requested': v1({ check: Check }),
  'check.failed': v1({ check: Check, ...CheckFailure.shape }),
  'release.ingested': v1({
    ...releaseRef,
    check: Check,
    snapshots: z.array(Snapshot),
    /** Of the registry's listing as this check found it, for the watcher to compare its looks with. */
    fingerprint: z.string().optional(),
    /** Why the release could not be fetched, when it stands on what was known of it. */
    failure: CheckFailure.optional(),
  }),
  /** The scanner, the sandbox and osv-sync each answer every `release.ingested`, from their caches if they can. */
  'scan.completed': v1({
    ...releaseRef,
    check_id: z.uuid(),
    scan: Digest,
    /** Set once a tree is done with: why another check may fetch more of it, or null. */
    retry: FailureCode.nullable().optional(),
  }),
  /** The sandbox has no stored answer, and queues a run. */
  'sandbox.requested': v1({ ...releaseRef, check_id: z.uuid(), confirming: z.boolean() }),
  /** `confirming` marks the answer to a `confirmation.requested`. */
  'sandbox.completed': v1({
    ...releaseRef,
    check_id: z.uuid(),
    observation: Digest,
    confirming: z.boolean(),
    /** Why this machine has no usable sandbox, though one is wanted. */
    unavailable: z.string().optional(),
  }),
  /** `check_id` is null when an advisory changed rather than the tool. */
  'advisories.matched': v1({
    ...releaseRef,
    check_id: z.uuid().nullable(),
    advisories: Digest,
    snapshot: Snapshot,
    /** Those of the matches that are listed as malicious. Absent when there are none. */
    malware: z.array(AdvisoryMatch).optional(),
  }),
  /** Scoring saw a change of behaviour, and wants a second run before it counts. */
  'confirmation.requested': v1({ ...releaseRef, check_id: z.uuid() }),
  'recipe.set': v1({ tool: z.string(), recipe: LaunchRecipe.nullable(), actor: z.string() }),
  /** On the stream `source:NAME`, when a source starts or stops answering and hourly in between. */
  'source.checked': v1({ source: Source, ok: z.boolean(), detail: z.string().nullable() }),
  /** A handler kept failing. On the stream of the event that it failed on. */
  'work.parked': v1({
    consumer: ServiceName,
    event_type: z.string(),
    check_id: z.uuid().nullable(),
    error: z.string(),
  }),
};
