import type { EvidenceIndex } from '../../contracts/bundle.js';
import type { Digest } from '../../contracts/primitives.js';
import { canonicalJson } from '../signing/digest.js';
import type { EvidenceStore } from '../stores/evidence-store.js';

const PARTS = new Set(['release', 'scan', 'advisories', 'observation', 'observation_attestation', 'confirmation']);

async function expand(store: EvidenceStore, index: object): Promise<string> {
  const members: string[] = [];
  for (const [name, value] of Object.entries(index).sort(([a], [b]) => (a < b ? -1 : 1))) {
    members.push(`"${name}":${await memberText(store, name, value)}`);
  }
  return `{${members.join(',')}}`;
}

function memberText(store: EvidenceStore, name: string, value: unknown): Promise<string> | string {
  if (value !== null && name === 'baseline') return expand(store, value as object);
  return value !== null && PARTS.has(name) ? store.getText(value as Digest) : canonicalJson(value);
}

/** The whole evidence as RFC 8785 JSON. Each part is stored in that form, so they are joined without being parsed. */
export function evidenceDocument(store: EvidenceStore, index: EvidenceIndex): Promise<string> {
  return expand(store, index);
}
