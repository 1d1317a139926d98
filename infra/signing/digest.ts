import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';
import type { Digest } from '../../contracts/primitives.js';

/** Matches an escaped backslash too, so that the text after one is not mistaken for an escape. */
const LONE_SURROGATE = /\\\\|\\ud[89a-f][0-9a-f]{2}/g;

/** RFC 8785 JSON. It forbids lone surrogates, which become U+FFFD: a tool must not be able to block its verdict. */
export function canonicalJson(value: unknown): string {
  const text = JSON.stringify(value).replace(LONE_SURROGATE, (match) => (match.length === 2 ? match : '\ufffd'));
  return canonicalize(JSON.parse(text)) ?? 'null';
}

export function digestOf(bytes: Uint8Array | string): Digest {
  return `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
}

export function digestOfJson(value: unknown): Digest {
  return digestOf(canonicalJson(value));
}
