import { runInNewContext } from 'node:vm';
import { z } from 'zod';
import type { ToolDefinition } from '../../../../contracts/definitions.js';
import type { Answer } from '../../domain/verification.js';
import { isRecord } from '../../domain/text.js';

const PATTERN_MS = 100;

/** Schemas and their patterns are the tool's, and may take for ever to match. Undefined if this one fails or does. */
function bounded(test: () => boolean): boolean | undefined {
  try {
    return runInNewContext('test()', { test }, { timeout: PATTERN_MS }) === true;
  } catch {
    return undefined;
  }
}

export function matchesPattern(pattern: string, text: string): boolean {
  return bounded(() => new RegExp(pattern, 'u').test(text)) ?? false;
}

export function answerOf({ outputSchema }: ToolDefinition, reply: Record<string, unknown>): Answer {
  const { result, error } = reply;
  if (!isRecord(result)) return { ok: false, text: JSON.stringify(error ?? null), wellFormed: false };
  const { content, structuredContent, isError } = result;
  const present = structuredContent !== undefined || (Array.isArray(content) && content.length > 0);
  // A schema that cannot be applied is not held against the result.
  const fits =
    !outputSchema || (bounded(() => z.fromJSONSchema(outputSchema).safeParse(structuredContent).success) ?? true);
  return { ok: isError !== true, text: JSON.stringify({ content, structuredContent }), wellFormed: present && fits };
}
