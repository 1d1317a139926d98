import { posix } from 'node:path';
import { ofKind } from './effect.js';
import { mayDifferFromSource, sourceOfCached } from './package/bytecode.js';
import { BINARY_DATA, GIT_FOLDER } from './package/catalogue.js';
import { looksLikeTest } from './package/file.js';
import { notAnalysed } from './package/other-languages.js';
import type { Program } from './program.js';
import type { Reach } from './reach.js';
import { UNPACKED } from './written-files.js';

export const NEVER_RUN = /\.d\.[cm]?ts$|\.map$|_test\.go$/;
const BYTECODE = /\.(?:py[coz]|jar|class|phar|jsc|luac|beam)$/i;
const PROSE = /\.(?:md|mdx|markdown|txt|rst)$/i;

export interface Unread {
  readonly path: string;
  readonly reason: string;
  readonly loaded: boolean;
  /** A native program, library or WebAssembly module. */
  readonly isNative?: boolean;
  /** The tool's own compiled code, which a run in the sandbox can speak for. */
  readonly isCompiled?: boolean;
}

function cachedBytecode({ catalogue }: Program, reach: Reach, path: string, source: string): Unread[] {
  const [cached, original] = [catalogue.bytesOf(path), catalogue.bytesOf(source)];
  // Python does not load a cached module whose source is gone.
  if (!original || (cached && !mayDifferFromSource(cached, original))) return [];
  return [{ path, reason: 'it is bytecode that may differ from its source', loaded: reach.loaded.has(source) }];
}

/** Archives that some loaded script unpacks before it runs a file that the tool does not otherwise hold. */
function unpackedAndRun({ effects, catalogue }: Program, reach: Reach): string[] {
  const runsStranger = (from: string): boolean =>
    effects.some(
      ({ kind, at, targets: [target = ''] }) =>
        at.source.path === from &&
        (kind === 'interpret' || (kind === 'spawn' && /^(?:\.|\/tmp)\//.test(target))) &&
        catalogue.named(target, from).length === 0,
    );
  return effects
    .filter(
      ({ targets, at }) => targets[0] === UNPACKED && reach.loaded.has(at.source.path) && runsStranger(at.source.path),
    )
    .flatMap(({ taints, at }) =>
      ofKind(taints, 'file').flatMap(({ detail }) => catalogue.named(detail, at.source.path)),
    );
}

/** Every file that no analyser made sense of, except data that nothing takes for code or instructions. */
export function unreadIn(program: Program, reach: Reach, skillFiles: ReadonlySet<string>): Unread[] {
  const { catalogue, problems, manifests } = program;
  const archives = new Set(unpackedAndRun(program, reach));
  const reasonFor = (path: string, loaded: boolean): string | undefined => {
    const opened = loaded ? catalogue.open(path) : catalogue.glance(path);
    if ('text' in opened) {
      const language = program.isAnalysed(path) ? undefined : catalogue.otherLanguageOf(path);
      if (language) return notAnalysed(language);
      const isGarbled = loaded && PROSE.test(path) && opened.text.split('\ufffd').length > 8 + opened.text.length / 20;
      return isGarbled ? 'it is not UTF-8 text' : undefined;
    }
    if (opened.problem !== BINARY_DATA) return opened.problem;
    if (BYTECODE.test(path)) return 'it is bytecode';
    return loaded && PROSE.test(path) ? 'it is not UTF-8 text' : undefined;
  };

  const paths = reach.loaded.has(GIT_FOLDER) ? [GIT_FOLDER, ...catalogue.paths] : catalogue.paths;
  return paths.flatMap((path): Unread[] => {
    const loaded = reach.loaded.has(path);
    const source = sourceOfCached(path);
    if (source && !problems.has(path)) return cachedBytecode(program, reach, path, source);
    if (archives.has(path)) return [{ path, reason: 'it is an archive whose contents are run', loaded: true }];
    if (manifests.broken.has(path) && /(?:^|\/)package\.json$|\.toml$/.test(path))
      return [{ path, reason: 'it is not a valid manifest', loaded: loaded || posix.dirname(path) === '.' }];
    if (NEVER_RUN.test(path) && !loaded) return [];
    const reason = problems.get(path) ?? reasonFor(path, loaded);
    if (reason === undefined) return [];
    const opened = catalogue.glance(path);
    const isLooseBytecode = skillFiles.has(path) && BYTECODE.test(path) && !path.includes('__pycache__/');
    if (!('isNative' in opened)) return [{ path, reason, loaded: loaded || isLooseBytecode }];
    // A launcher picks its binary by a computed name, so each one counts. WebAssembly can only use what it is handed.
    const runs = loaded || !(path.endsWith('.wasm') || looksLikeTest(path) || catalogue.isDependency(path));
    return [{ path, reason, loaded: runs, isNative: true, isCompiled: runs && !skillFiles.has(path) }];
  });
}
