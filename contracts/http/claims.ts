import { z } from 'zod';
import { ClaimPlace } from '../events/ownership.js';
import { Timestamp } from '../primitives.js';

/** A team's claim to own a tool. It changes the tool's badges and nothing else. */
export const Claim = z.object({
  tool: z.string(),
  /** Meant to be published, so it is no secret. */
  token: z.string(),
  verified: z.boolean(),
  found_in: ClaimPlace.nullable(),
  verified_at: Timestamp.nullable(),
  /** Where to publish the token. */
  instructions: z.string(),
});
export type Claim = z.infer<typeof Claim>;
