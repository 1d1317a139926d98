import { z } from 'zod';
import { Timestamp } from '../primitives.js';
import { Decision } from '../verdict.js';

/** A watched tool with its standing answer. What a verdict would give is null until it has one. */
export const WatchedTool = z.object({
  target: z.string(),
  tool: z.string(),
  pin: z.string().nullable(),
  version: z.string().nullable(),
  decision: Decision.nullable(),
  decision_final: z.boolean().nullable(),
  /** The verdict's reason, or why there is none. */
  reason: z.string().nullable(),
  trust_score: z.int().nullable(),
  certified_mark: z.boolean(),
  checked_at: Timestamp.nullable(),
});
export type WatchedTool = z.infer<typeof WatchedTool>;

export const Watched = z.object({
  /** Those that need attention come first. */
  items: z.array(WatchedTool),
  next_cursor: z.string().nullable(),
  total: z.int(),
  safe: z.int(),
  /** Checked in the last 24 hours. */
  fresh: z.int(),
});
export type Watched = z.infer<typeof Watched>;
