import { z } from 'zod';

const JsonObject = z.record(z.string(), z.unknown());

/** An MCP tool as its server lists it. Every field is untrusted. */
export const ToolDefinition = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  inputSchema: JsonObject.optional(),
  outputSchema: JsonObject.optional(),
  annotations: JsonObject.optional(),
});
export type ToolDefinition = z.infer<typeof ToolDefinition>;

/** A prompt, a resource or a resource template. */
export const Described = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  /** A prompt's arguments. */
  arguments: z.array(z.object({ name: z.string(), description: z.string().optional() })).optional(),
});
export type Described = z.infer<typeof Described>;

/** All the text that a server puts in front of a model. Lists are sorted by name. */
export const ServerDefinitions = z.object({
  tools: z.array(ToolDefinition),
  instructions: z.string().nullable(),
  prompts: z.array(Described),
  resources: z.array(Described),
});
export type ServerDefinitions = z.infer<typeof ServerDefinitions>;
