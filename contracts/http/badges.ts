import { z } from 'zod';

export const BADGE_KINDS = ['answer', 'certified', 'quality'] as const;

export const BadgeQuery = z.object({
  kind: z.enum(BADGE_KINDS).default('answer'),
  owner: z.stringbool().default(true).describe('0 hides "owner verified"'),
});
export type BadgeQuery = z.infer<typeof BadgeQuery>;
