import { posix } from 'node:path';
import { knownPart, ofKind } from './effect.js';
import type { Effect, Taint } from './effect.js';
import { HOLE } from './syntax/form.js';

/** The path that an unpacked archive is recorded under: any file might have come out of it. */
export const UNPACKED = `${HOLE}/*`;

/** Whether enough of a path is known to tell it from others. */
export function isFollowedPath(path: string): boolean {
  return /\w\w|\*/.test(knownPart(path)) || /^[\w./]+$/.test(path);
}

/** There are more ways to write to an open file than can be listed. */
function withOpensAsWrites(effects: readonly Effect[]): Effect[] {
  const placesOf = ({ at, targets }: Effect): string[] => targets.map((path) => `${at.source.path} ${path}`);
  const written = new Set(effects.filter(({ kind }) => kind === 'write').flatMap(placesOf));
  return effects.flatMap((effect): Effect[] => {
    if (effect.kind !== 'open') return [effect];
    return placesOf(effect).some((place) => written.has(place)) ? [] : [{ ...effect, kind: 'write' }];
  });
}

/**
 * Carries taints through the file system: what is written to a path flows into whatever later runs or reads that path.
 */
export function withFileContents(recorded: readonly Effect[]): Effect[] {
  const effects = withOpensAsWrites(recorded);
  const contents = new Map<string, Taint[]>();
  const keyOf = (path: string, { at }: Effect): string =>
    path === UNPACKED ? `${path}${at.source.path}` : posix.normalize(path);
  const through = (taints: readonly Taint[], effect: Effect): Taint[] => [
    ...taints,
    ...ofKind(taints, 'file').flatMap(({ detail }) => contents.get(keyOf(detail, effect)) ?? []),
  ];
  for (const effect of effects.filter(({ kind }) => kind === 'write')) {
    const taints = ofKind(through(effect.taints, effect), 'download', 'payload', 'environment', 'file').filter(
      ({ whole }) => whole,
    );
    for (const path of effect.targets.filter(isFollowedPath)) {
      const key = keyOf(path, effect);
      contents.set(key, [...(contents.get(key) ?? []), ...taints].slice(0, 32));
    }
  }
  return effects.map((effect) => {
    if (effect.kind !== 'spawn' && effect.kind !== 'interpret')
      return { ...effect, taints: through(effect.taints, effect) };
    const paths = effect.targets.flatMap((path) => (/^(?:\.|\/tmp)\//.test(path) ? [path, UNPACKED] : [path]));
    const written = paths
      .flatMap((path) => contents.get(keyOf(path, effect)) ?? [])
      .map((taint) => ({ ...taint, viaFile: true }));
    return { ...effect, taints: [...effect.taints, ...written] };
  });
}
