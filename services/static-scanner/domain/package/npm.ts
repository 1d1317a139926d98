import { posix } from 'node:path';
import type { Program } from '../program.js';
import { Shell } from '../shell/shell.js';
import { looksLikeTest } from './file.js';
import { NO_LAYOUT } from './layout.js';
import type { Layout, Step } from './layout.js';
import { siteIn, tableOf, textOf } from './manifests.js';

const HOOKS = ['preinstall', 'install', 'postinstall'];
const GYP_COMMAND = /<!@?\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)|["']action["']\s*:\s*\[([^\]]*)\]/g;

function hooksOf(program: Program, path: string, names: readonly string[]): Step[] {
  const source = program.catalogue.source(path);
  const scripts = tableOf(program.manifests.read(path)['scripts']);
  return names.flatMap((name): Step[] => {
    const command = textOf(scripts[name]);
    if (!source || !command?.trim()) return [];
    const at = siteIn(source, command);
    program.guarded(source, () => new Shell(program, at).run(command));
    return [{ kind: 'hook', name: path === 'package.json' ? name : `${posix.dirname(path)}: ${name}`, command, at }];
  });
}

/** npm runs node-gyp on this file unasked, and gyp runs whatever it finds in `<!(…)` and in actions. */
function gypStep(program: Program): Step[] {
  const source = program.catalogue.source('binding.gyp');
  if (!source) return [];
  const commands = [...source.text.matchAll(GYP_COMMAND)].map(({ 0: whole, 1: expansion, 2: action = '', index }) => ({
    command: expansion?.replace(/\\(["'])/g, '$1') ?? action.replace(/(["'])\s*,/g, '$1 ').replace(/\s+/g, ' '),
    at: { source, start: index, end: index + whole.length },
  }));
  for (const { command, at } of commands) program.guarded(source, () => new Shell(program, at).run(command));
  const command = commands.map((each) => each.command.trim()).join('; ') || null;
  return [{ kind: 'binding.gyp', name: source.path, command, at: commands[0]?.at ?? { source, start: 0, end: 1 } }];
}

/** `fromSource` is for a repository, whose install also runs `prepare`. */
export function npmLayout(program: Program, fromSource: boolean): Layout {
  const { catalogue, manifests, imports } = program;
  const all = catalogue.paths.filter((path) => posix.basename(path) === 'package.json');
  const hasRoot = all.includes('package.json');
  const manifest = manifests.read('package.json');
  const isWorkspace = !hasRoot || manifest['workspaces'] !== undefined || catalogue.has('pnpm-workspace.yaml');
  const installed = all.filter(
    (path) => path === 'package.json' || path.includes('node_modules/') || (isWorkspace && !looksLikeTest(path)),
  );
  const steps = [
    ...installed.flatMap((path) => hooksOf(program, path, fromSource ? [...HOOKS, 'prepare'] : HOOKS)),
    ...gypStep(program),
  ];
  const installers = [...installed, ...steps.map(({ at }) => at.source.path)];
  if (!hasRoot) return { ...NO_LAYOUT, steps, installers };

  const binFolder = textOf(tableOf(manifest['directories'])['bin']);
  const inBinFolder = binFolder ? catalogue.paths.filter((path) => path.startsWith(posix.join(binFolder, '/'))) : [];
  const started =
    textOf(tableOf(manifest['scripts'])['start'])
      ?.split(/\s+/)
      .filter((word) => /\.[cm]?[jt]s$/.test(word)) ?? [];
  const declared = imports.declaredBy('.').map((path) => catalogue.named(path, 'package.json'));
  const implied = manifest['main'] === undefined && manifest['exports'] === undefined ? ['index'] : [];
  const entries = [
    ...declared.flat(),
    ...inBinFolder,
    ...[...implied, ...started].flatMap((path) => catalogue.script(path) ?? []),
  ];
  // An entry point that is missing has yet to be built, from sources that could be anywhere.
  const isBuilt =
    declared.filter((files) => files.length === 0).length * 2 <= declared.length - 1 || declared.length === 0;
  const isComplete = entries.length > 0 && isBuilt && !isWorkspace;
  return { name: textOf(manifest['name']), entries, installers, steps, isComplete };
}
