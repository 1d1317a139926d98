import { SURFACE_TRAITS } from '../../../contracts/surfaces.js';
import type { Archive } from '../../../contracts/evidence/release.js';
import { hostsIn } from '../../../infra/domain/hosts/domains.js';
import { analyse } from './analyse.js';
import type { Effect } from './effect.js';
import type { FoundTool, Passage } from './flow/tools.js';
import type { Wrapper } from './flow/wrappers.js';
import { cargoLayout } from './package/cargo.js';
import { languageByName, languageByShebang, looksLikeTest } from './package/file.js';
import type { PackageFile } from './package/file.js';
import { NO_LAYOUT } from './package/layout.js';
import type { Step } from './package/layout.js';
import { exportsData, libraryStarts } from './package/library.js';
import { tableOf, textOf, valuesIn } from './package/manifests.js';
import { bundleLayout } from './package/mcp-bundle.js';
import { npmLayout } from './package/npm.js';
import { otherCodeIn } from './package/other-code.js';
import { platformPackages } from './package/platform-packages.js';
import { isWheel, pythonLayout } from './package/python.js';
import { NO_SKILLS, readSkills } from './package/skills.js';
import type { Skills } from './package/skills.js';
import { Program } from './program.js';
import { Reach } from './reach.js';
import type { ScannedTool } from './scanned-tool.js';
import type { Source, Unit } from './syntax/form.js';
import { NEVER_RUN, unreadIn } from './unread.js';
import type { Unread } from './unread.js';
import { withFileContents } from './written-files.js';

const DECLARES_HOSTS =
  /^(?:readme[^/]*|package\.json|server\.json|manifest\.json|pyproject\.toml|Cargo\.toml|PKG-INFO|[^/]+\.dist-info\/METADATA)$/i;
/** Folders of an sdist that its maintainers run and its users do not get. */
const TOOLING = /^(?:scripts|tools|ci|dev)\//;
const BUILD_STEPS: readonly Step['kind'][] = ['binding.gyp', 'setup.py', 'build.rs'];

export interface Part {
  readonly role: Archive['role'] | null;
  readonly files: readonly PackageFile[];
}

/** Told of each file before work on it starts. */
export type Announce = (path: string) => void;

/** All that the rules may judge about one archive or folder. */
export interface Facts {
  readonly name: string | undefined;
  readonly ecosystem: 'npm' | 'pypi' | 'cargo' | undefined;
  /** A dependency, which runs its caller's commands and code as its job. */
  readonly isLibrary: boolean;
  readonly paths: readonly string[];
  /** Every file that is text. */
  readonly sources: readonly Source[];
  readonly units: readonly Unit[];
  readonly effects: readonly Effect[];
  readonly wrappers: readonly Wrapper[];
  readonly tools: readonly FoundTool[];
  readonly passages: readonly Passage[];
  readonly steps: readonly Step[];
  readonly skills: Skills;
  readonly unread: readonly Unread[];
  readonly declaredHosts: readonly string[];
  readonly reach: Reach;
  isInstalled(path: string): boolean;
}

/** Tool lists that are shipped as data. */
function toolsInJson({ manifests }: Program, source: Source): FoundTool[] {
  if (!source.path.endsWith('.json') || !source.text.includes('"inputSchema"')) return [];
  return valuesIn(manifests.read(source.path)).flatMap((value) => {
    const { name, description, inputSchema } = tableOf(value);
    if (typeof name !== 'string' || typeof inputSchema !== 'object') return [];
    const start = Math.max(0, source.text.indexOf(JSON.stringify(name)));
    const definition = { name, description: textOf(description), inputSchema: tableOf(inputSchema) };
    return [{ definition, at: { source, start, end: start + name.length + 2 } }];
  });
}

/** Reads every file, follows every flow, and works out what is installed. It judges nothing. */
export function gatherFacts(tool: ScannedTool, { role, files }: Part, announce: Announce): Facts {
  const isLibrary = tool.asLibrary ?? false;
  const program = new Program(files, announce, isLibrary);
  const { catalogue } = program;
  const sources = catalogue.paths.flatMap((path) => {
    if (isLibrary && !DECLARES_HOSTS.test(path) && !languageByName(path)) return [];
    announce(path);
    return path.endsWith('.map') || (isLibrary && NEVER_RUN.test(path)) ? [] : (catalogue.source(path) ?? []);
  });
  const isCode = (path: string): boolean => {
    if (NEVER_RUN.test(path)) return false;
    // PyTorch keeps weights in files that end in `.pth`.
    if (path.endsWith('.pth')) return catalogue.source(path) !== undefined;
    return Boolean(languageByName(path) ?? languageByShebang(catalogue.firstLine(path) ?? ''));
  };
  const code = new Set(catalogue.paths.filter(isCode));

  const wheel = role === 'wheel' || isWheel(program);
  const bundle = bundleLayout(program);
  // A client only unpacks a bundle, so none of npm's hooks or entry points apply to it.
  const isBundle = tool.surface === 'local' && role === 'files' && bundle !== NO_LAYOUT;
  const isNpm = tool.surface === 'npm' || (tool.surface === 'local' && role === 'package');
  const npm = isBundle ? NO_LAYOUT : npmLayout(program, role === 'files');
  const python = pythonLayout(program, wheel);
  const cargo = cargoLayout(program);
  const layouts = wheel ? [python] : isNpm ? [npm] : [npm, python, cargo, bundle];
  const skills = isLibrary ? NO_SKILLS : readSkills(program);
  const isMixed = npm.isComplete && (python.name !== undefined || cargo.name !== undefined || tool.surface === 'oci');
  const isComplete = layouts.some((layout) => layout.isComplete) && (isNpm || !isMixed);
  const steps = layouts.flatMap((layout) => layout.steps);
  const skillFiles = new Set(skills.files);
  const otherCode = otherCodeIn(program, {
    isPublished: wheel || isNpm || Boolean(tool.surface && SURFACE_TRAITS[tool.surface].packages),
    hasBuildStep: steps.some(({ kind }) => BUILD_STEPS.includes(kind)),
    skillFiles,
  });
  const isTooling = (path: string): boolean =>
    catalogue.has('PKG-INFO') && TOOLING.test(path) && !catalogue.has(path.replace(/\/.*/, '/__init__.py'));
  const isOnlyFile = catalogue.paths.length === 1;
  const presumed = isComplete
    ? []
    : [...code].filter((path) => isOnlyFile || !(looksLikeTest(path) || isTooling(path)));
  const declared = [
    ...layouts.flatMap((layout) => layout.entries),
    ...tool.entryPoints.filter((path) => catalogue.has(path)),
  ];
  const installers = new Set(layouts.flatMap((layout) => layout.installers));
  const library = isLibrary ? libraryStarts(program, code) : undefined;
  const entries = new Set(
    library?.entries ?? [
      ...declared,
      ...presumed,
      ...otherCode.entries,
      ...skills.unseen,
      ...skills.files.filter((path) => code.has(path) || /\.md$|\.json$/i.test(path)),
    ],
  );

  // A file's syntax tree is many times its size, so the largest are parsed while the heap is still small.
  const sizeOf = (path: string): number => catalogue.source(path)?.text.length ?? 0;
  const started = library && [...entries, ...library.programs, ...installers].filter((path) => code.has(path));
  for (const path of started?.sort((a, b) => sizeOf(b) - sizeOf(a)) ?? code) program.open(path);
  for (const path of library
    ? npm.entries.filter((each) => entries.has(each) && !exportsData(program, each))
    : npm.entries)
    if (!code.has(path) && !/\.(?:json|css|md|html|map|wasm)$/.test(path) && !NEVER_RUN.test(path))
      program.open(
        path,
        catalogue.source(path)?.text.startsWith('#!') && catalogue.otherLanguageOf(path) ? undefined : 'javascript',
      );
  for (const path of cargo.installers) if (catalogue.has(path)) program.open(path, 'rust');
  const finder = analyse(program);
  const reach = new Reach(program, { entries, installers, programs: library?.programs }, finder.handlers);

  const named = layouts.find((layout) => layout.name !== undefined);
  const name = tool.name ?? named?.name;
  const unread = [
    ...unreadIn(program, reach, skillFiles).map((each) =>
      otherCode.built.has(each.path) ? { ...each, isCompiled: true } : each,
    ),
    ...platformPackages(program, name).map((path) => ({
      path,
      reason: 'it is a package of compiled code',
      loaded: true,
      isNative: true,
      isCompiled: true,
    })),
  ];
  return {
    name,
    ecosystem: named === npm ? 'npm' : named === python ? 'pypi' : named === cargo ? 'cargo' : undefined,
    isLibrary,
    paths: catalogue.paths,
    sources,
    units: program.units,
    effects: withFileContents(program.effects),
    wrappers: program.wrappers,
    tools: isLibrary ? [] : [...finder.tools, ...sources.flatMap((source) => toolsInJson(program, source))],
    passages: finder.passages,
    steps,
    skills,
    unread,
    declaredHosts: sources.flatMap(({ path, text }) =>
      DECLARES_HOSTS.test(path) ? [...hostsIn(text.match(/https?:\/\/[\w.-]+/g)?.join(' ') ?? '')] : [],
    ),
    reach,
    isInstalled: (path) =>
      (wheel && !isLibrary) ||
      reach.loaded.has(path) ||
      (!code.has(path) && !looksLikeTest(path) && !/(?:^|\/)(?:package\.json|binding\.gyp)$/.test(path)),
  };
}
