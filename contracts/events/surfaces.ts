import { z } from 'zod';
import { v1 } from './envelope.js';

const count = z.int().min(0).nullable();

/** How widely a tool is used. It is shown beside a verdict and is never part of one. */
export const Adoption = z.object({
  level: z.enum(['rising', 'established']).nullable(),
  /** In the last month; for a crate, in the last 90 days. */
  downloads: count,
  dependents: count,
  likes: count,
  pulls: count,
  stars: count,
});
export type Adoption = z.infer<typeof Adoption>;

export const surfaceEvents = {
  /** On the stream `adoption:TOOL`, so that it never stands in line with a tool's checks. */
  'adoption.measured': v1({ tool: z.string(), adoption: Adoption }),
};
