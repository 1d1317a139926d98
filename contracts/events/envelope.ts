import { z } from 'zod';
import { ServiceName, Timestamp } from '../primitives.js';

export const LANES = ['interactive', 'background'] as const;
export const Lane = z.enum(LANES);
export type Lane = z.infer<typeof Lane>;

/** What set a chain of events off. Every event in the chain carries it, so that one cause makes one alert. */
export const Cause = z.object({
  id: z.string(),
  kind: z.enum([
    'request',
    'watch',
    'release',
    'dependency',
    'advisory',
    'withdrawal',
    'schedule',
    'ruleset',
    'operator',
    'lapse',
  ]),
  /** The advisory's id, the watchlist's id, or the `name@version` that was published. */
  subject: z.string().nullable(),
  /** How many checks or re-scored releases it started. Each ends in a final `verdict.published` or a failure. */
  size: z.int(),
  /** When it was noticed. */
  at: Timestamp.optional(),
});
export type Cause = z.infer<typeof Cause>;

export const Envelope = z.object({
  id: z.uuid(),
  type: z.string(),
  /** The version of this type's schema. */
  schema: z.int(),
  /** Usually a tool id. Each service sees one stream's events in order. */
  stream: z.string(),
  source: ServiceName,
  lane: Lane,
  cause: Cause,
  /** A W3C `traceparent`. */
  trace: z.string().nullable(),
  at: Timestamp,
});
export type Envelope = z.infer<typeof Envelope>;

/** A type's current schema. Raise `schema` only with an `upgrade` that reads every older one. */
export interface EventSchema {
  readonly schema: number;
  readonly data: z.ZodType;
  readonly upgrade?: (data: unknown, from: number) => unknown;
}

export function v1<Shape extends z.ZodRawShape>(shape: Shape): { schema: 1; data: z.ZodObject<Shape> } {
  return { schema: 1, data: z.object(shape) };
}
