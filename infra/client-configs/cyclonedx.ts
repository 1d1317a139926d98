import { Failure } from '../failure.js';
import { readPurl } from '../targets/pasted-links.js';
import { isObject } from './server.js';
import type { Entry } from './server.js';

/** JSON has a list. XML wraps it in an element, and has no list where there is one item. */
function childrenOf(parent: Record<string, unknown>, plural: string, singular: string): Record<string, unknown>[] {
  const list = parent[plural];
  return [isObject(list) ? list[singular] : list].flat().filter(isObject);
}

function nameOf({ name }: Record<string, unknown>): string {
  return typeof name === 'string' ? name : 'unnamed';
}

function readComponent(component: Record<string, unknown>): Entry {
  const name = nameOf(component);
  if (typeof component.purl !== 'string') return { name, reason: 'It has no package URL (purl).' };
  try {
    return { name, targets: [readPurl(component.purl.trim())], variables: [] };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // A purl's qualifiers may hold a repository's credentials, so it is not quoted.
    const type = /^pkg:([a-z]+)\//.exec(component.purl)?.[1];
    return { name, reason: `Its ${type ? `${type} ` : ''}package URL is not one that Stillsafe can check.` };
  }
}

function componentsOf(parent: Record<string, unknown>): Entry[] {
  return childrenOf(parent, 'components', 'component').flatMap((child) => [
    readComponent(child),
    ...componentsOf(child),
  ]);
}

/** A bill of materials' components, nested ones too. Undefined for any other document. */
export function readCycloneDx(root: Record<string, unknown>): Entry[] | undefined {
  const bom = root.bomFormat === 'CycloneDX' ? root : root.bom;
  if (!isObject(bom)) return undefined;
  const reason = 'A service need not be an MCP server. If it is one: stillsafe watch mcp:URL';
  return [
    ...componentsOf(bom),
    ...childrenOf(bom, 'services', 'service').map((service) => ({ name: nameOf(service), reason })),
  ];
}
