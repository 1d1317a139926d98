import pep440 from '@renovatebot/pep440';
import { normaliseName } from '../../../../../infra/registries/pypi/names.js';
import { markerHolds } from './markers.js';
import type { MarkerValues } from './markers.js';

export interface Requirement {
  readonly name: string;
  readonly extras: readonly string[];
  /** Such as `>=1,<2`. Empty for any version. */
  readonly specifier: string;
  /** A direct reference, which no index serves. */
  readonly url: string | undefined;
}

const HEAD = /^([a-z0-9][\w.-]*)\s*(?:\[([^\]]*)\])?\s*/i;

/** A PEP 508 requirement, or null if its marker leaves it out under every one of `extras`. Throws if it is malformed. */
export function readRequirement(text: string, values: MarkerValues, extras: Iterable<string>): Requirement | null {
  const [head, name = '', wanted = ''] = HEAD.exec(text.trim()) ?? [];
  if (!head) throw new SyntaxError('it names no project');
  const rest = text.trim().slice(head.length);
  const direct = rest.startsWith('@');
  // A URL may hold a semicolon, so there the marker starts at one with a space beside it.
  const cut = rest.search(direct ? /\s;|;\s/ : /;/);
  const body = cut < 0 ? rest : rest.slice(0, cut);
  const marker = cut < 0 ? null : rest.slice(cut).replace(/^\s?;/, '');
  if (marker !== null && !['', ...extras].some((extra) => markerHolds(marker, { ...values, extra }))) return null;

  const specifier = direct ? '' : body.replace(/[\s()]/g, '').replace(/,$/, '');
  if (specifier && !pep440.validRange(specifier)) throw new SyntaxError(`${specifier} is not a version specifier`);
  return {
    name: normaliseName(name),
    extras: wanted
      .split(',')
      .map((extra) => normaliseName(extra.trim()))
      .filter(Boolean),
    specifier,
    url: direct ? body.slice(1).trim() : undefined,
  };
}
