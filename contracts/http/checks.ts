import { z } from 'zod';
import { FailureCode } from '../events/pipeline.js';
import { Verdict } from '../verdict.js';

export const CheckRequest = z.object({
  target: z.string(),
  /** A version that already has a final verdict, to use as the baseline. */
  since: z.string().max(200).optional(),
  /** Run the sandbox again even if nothing has changed. */
  rerun: z.boolean().optional(),
});
export type CheckRequest = z.infer<typeof CheckRequest>;

export const CheckStage = z.enum(['fetching', 'scanning', 'sandboxing', 'done', 'failed']);
export type CheckStage = z.infer<typeof CheckStage>;

export const CheckStatus = z.object({
  id: z.uuid(),
  tool: z.string(),
  target: z.string(),
  stage: CheckStage,
  /** The interim verdict while `sandboxing`, and the final one when `done`. */
  verdict: Verdict.nullable(),
  error: z.object({ code: FailureCode, message: z.string() }).nullable(),
});
export type CheckStatus = z.infer<typeof CheckStatus>;
