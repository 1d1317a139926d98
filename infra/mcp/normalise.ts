import { z } from 'zod';
import type { Described, ToolDefinition } from '../../contracts/definitions.js';
import { canonicalJson } from '../signing/digest.js';

/*
 * A lenient client shows a model whatever a server sends. So a field of the wrong type is kept, as text that the
 * scanner reads, rather than dropped along with whatever it hides.
 */
export const Text = z
  .unknown()
  .transform((value) => (value === null || value === undefined ? undefined : asText(value)))
  .optional();

const JsonObject = z.record(z.string(), z.unknown());
const Fields = z
  .unknown()
  .transform((value) => (value === null || value === undefined ? undefined : asObject(value)))
  .optional();

const named = { name: Text.transform((name) => name ?? ''), description: Text };
const Tool = z.object({ ...named, title: Text, inputSchema: Fields, outputSchema: Fields, annotations: Fields });
const Argument = z.preprocess(asObject, z.object(named));
const Other = z.object({
  ...named,
  title: Text,
  arguments: z.preprocess((value) => (value ? [value].flat() : undefined), z.array(Argument).optional()),
});

function asText(value: unknown): string {
  return typeof value === 'string' ? value : canonicalJson(value);
}

function asObject(value: unknown): Record<string, unknown> {
  return JsonObject.safeParse(value).data ?? { description: asText(value) };
}

/** By name, and by content where two share a name, so that the server's own order leaves no trace. */
function sorted<Item extends { name: string }>(items: Item[]): Item[] {
  const order = (a: string, b: string): number => Number(a > b) - Number(a < b);
  return items
    .map((item) => ({ item, json: canonicalJson(item) }))
    .sort((a, b) => order(a.item.name, b.item.name) || order(a.json, b.json))
    .map(({ item }) => item);
}

export function toTools(listed: readonly unknown[]): ToolDefinition[] {
  return sorted(listed.map((item) => Tool.parse(asObject(item))));
}

export function toDescribed(listed: readonly unknown[]): Described[] {
  return sorted(listed.map((item) => Other.parse(asObject(item))));
}

export function nestsDeeperThan(limit: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return limit === 0 || Object.values(value).some((inner) => nestsDeeperThan(limit - 1, inner));
}
