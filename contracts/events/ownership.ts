import { z } from 'zod';
import { v1 } from './envelope.js';

export const ClaimPlace = z.enum(['metadata', 'well_known']);
export type ClaimPlace = z.infer<typeof ClaimPlace>;

const claim = { tool: z.string(), team: z.string(), actor: z.string() };

/** On the stream `claim:TOOL`. Only the api reads them, so a claim cannot move a score. */
export const ownershipEvents = {
  'claim.opened': v1({ ...claim, token: z.string() }),
  /** The token was found, or is no longer there (null). */
  'claim.checked': v1({ ...claim, found_in: ClaimPlace.nullable() }),
  'claim.withdrawn': v1(claim),
};
