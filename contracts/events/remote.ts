import { z } from 'zod';
import { Digest } from '../primitives.js';
import { ProbeReport } from '../probe.js';
import { Target } from '../target.js';
import { v1 } from './envelope.js';
import { Check } from './pipeline.js';

/** A package or remote of a registry name: the check that was started for it, or why none could be. */
export const PlannedPart = z.object({
  tool: z.string(),
  check: z.object({ id: z.uuid(), target: Target }).nullable(),
  problem: z.string().nullable(),
});
export type PlannedPart = z.infer<typeof PlannedPart>;

/** Each of these is on the tool's stream. `listing` is the digest of a `Listing` in the evidence store. */
export const remoteEvents = {
  /** Every probe that a check made, whatever came of it. `definitions` is the digest of its `ServerDefinitions`. */
  'probe.completed': v1({
    tool: z.string(),
    report: ProbeReport,
    definitions: Digest.nullable(),
    latency_ms: z.int(),
    private: z.boolean(),
    authenticated: z.boolean(),
  }),
  /** `sealed` holds a `Credential`. Null removes it. */
  'credential.set': v1({ tool: z.string(), sealed: z.string().nullable(), actor: z.string() }),
  /** The MCP Registry lists this version of a server, or has changed what it says about it. */
  'listing.seen': v1({ tool: z.string(), version: z.string(), listing: Digest }),
  /** On the stream `source:mcp-registry`, once for each row that could not be read. `row` is the digest of its JSON. */
  'listing.skipped': v1({ row: Digest, problem: z.string() }),
  /** A registry name's check waits for those of its parts, and then ends in a `release.ingested` like any other. */
  'listing.resolved': v1({ check: Check, listing: Digest, parts: z.array(PlannedPart) }),
};
