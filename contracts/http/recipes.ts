import { z } from 'zod';
import { LaunchRecipe } from '../evidence/observation.js';

const Word = z
  .string()
  .max(4096)
  .refine((text) => !text.includes('\0'), 'must not hold a NUL');

export const RecipeRequest = z.strictObject({
  command: Word.min(1).optional(),
  args: z.array(Word).max(100).default([]),
  env: z.record(z.string().regex(/^[A-Za-z_]\w{0,127}$/), Word).default({}),
});

export const ToolRecipe = z.object({ tool: z.string(), recipe: LaunchRecipe.nullable() });
export type ToolRecipe = z.infer<typeof ToolRecipe>;
