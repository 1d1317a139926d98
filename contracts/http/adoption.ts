import { z } from 'zod';
import { Adoption } from '../events/surfaces.js';
import { Timestamp } from '../primitives.js';

/** Every field but `tool` is null until there is data. */
export const ToolAdoption = Adoption.extend({ tool: z.string(), measured_at: Timestamp.nullable() });
export type ToolAdoption = z.infer<typeof ToolAdoption>;
