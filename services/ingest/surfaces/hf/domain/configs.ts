import { posix } from 'node:path';
import type { CodeReference, ModelFacts } from './model.js';

const MAX_DEPTH = 32;

/** Every string at any depth under one of `keys`. Sub-configs nest, and a value may be a list or a map. */
function stringsUnder(value: unknown, keys: readonly string[], inside = false, depth = 0): string[] {
  if (typeof value === 'string') return inside ? [value] : [];
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  return Object.entries(value).flatMap(([key, child]) =>
    stringsUnder(child, keys, inside || keys.includes(key), depth + 1),
  );
}

function referencesIn(path: string, config: unknown): string[] {
  if (posix.basename(path) !== 'modules.json') return stringsUnder(config, ['auto_map', 'impl']);
  return stringsUnder(config, ['type']).filter((type) => !type.startsWith('sentence_transformers.'));
}

/** A reference is `module.Class`, or `org/repository--module.Class`, which the loader fetches from that repository. */
export function codeReferences(path: string, config: unknown, files: ReadonlySet<string>): CodeReference[] {
  return [...new Set(referencesIn(path, config))].map((reference) => {
    const module = `${reference.split('.').slice(0, -1).join('/')}.py`;
    const candidates = reference.includes('--') ? [] : [posix.join(posix.dirname(path), module), module];
    return { config: path, reference, file: candidates.find((file) => files.has(file)) ?? null };
  });
}

export function chatTemplates(path: string, config: unknown): ModelFacts['templates'] {
  return stringsUnder(config, ['chat_template']).map((text) => ({ path, text }));
}
