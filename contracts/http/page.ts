import { z } from 'zod';

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export function pageOf<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), next_cursor: z.string().nullable() });
}

export const PageQuery = z.object({
  cursor: z.string().max(2000).optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

/** For lists in the order of the event log. */
export const PositionQuery = PageQuery.extend({ cursor: z.coerce.number().int().min(0).default(0) });
