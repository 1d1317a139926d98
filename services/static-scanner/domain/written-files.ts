import { posix } from 'node:path';
import { knownPart, ofKind } from './effect.js';
import type { Effect, Taint } from './effect.js';
import { HOLE } from './syntax/form.js';

/** The path that an unpacked archive is recorded under: any file might have come out of it. */
export const UNPACKED = `${HOLE}/*`;

/**
 * Carries taints through the file system: what is written to a path flows into whatever later runs or reads that path.
 */
export function withFileContents(effects: readonly Effect[]): Effect[] {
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
    for (const path of effect.targets.filter(
      (target) => /\w\w|\*/.test(knownPart(target)) || /^[\w./]+$/.test(target),
    )) {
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
