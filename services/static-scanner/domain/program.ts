import { posix } from 'node:path';
import type { Effect } from './effect.js';
import type { Module, Modules } from './flow/values.js';
import type { Wrapper } from './flow/wrappers.js';
import type { Host } from './host.js';
import { Catalogue, GIT_FOLDER } from './package/catalogue.js';
import { languageByName, languageByShebang, looksLikeTest } from './package/file.js';
import type { Language, PackageFile } from './package/file.js';
import { Imports } from './package/imports.js';
import { Manifests, siteIn, tableOf, textOf } from './package/manifests.js';
import { GO, notAnalysed } from './package/other-languages.js';
import type { OtherLanguage } from './package/other-languages.js';
import { lineAt } from './places.js';
import { Shell } from './shell/shell.js';
import { emptyUnit, HOLE } from './syntax/form.js';
import type { Call, Routine, Site, Source, Unit } from './syntax/form.js';
import { lowerGo } from './syntax/go/index.js';
import { GoPackages } from './syntax/go/packages.js';
import { lowerJavaScript } from './syntax/javascript.js';
import { lowerPython } from './syntax/python.js';

const MOST_EMBEDDED = 500;
const WINDOWS_SCRIPT = /\.(?:ps1|bat|cmd)$/i;

/** One file loading or running another. */
export interface Link {
  readonly from: string;
  readonly to: string;
  readonly start: number;
  readonly within: Routine | undefined;
}

/** Everything that is known of one package's code. It grows as analysers find more code to read. */
export class Program implements Modules, Host {
  readonly catalogue: Catalogue;
  readonly manifests: Manifests;
  readonly imports: Imports;
  /** In the order in which they were found. */
  readonly units: Unit[] = [];
  readonly effects: Effect[] = [];
  readonly links: Link[] = [];
  readonly wrappers: Wrapper[] = [];
  /** Code that could not be read, by path, with the reason. */
  readonly problems = new Map<string, string>();
  private readonly opened = new Map<string, Unit | undefined>();
  private readonly loaded = new Map<Call, Map<string, Module[]>>();
  private goPackages: GoPackages | undefined;
  private readonly followed = new Set<string>();

  constructor(
    files: readonly PackageFile[],
    readonly announce: (path: string) => void,
    readonly isLibrary: boolean,
  ) {
    this.catalogue = new Catalogue(files);
    this.manifests = new Manifests(this.catalogue);
    this.imports = new Imports(this.catalogue, this.manifests);
  }

  /** Reads a file as code. Its name or first line says which language, unless whatever runs it does. */
  open(path: string, demanded?: Language): Unit | undefined {
    const opened = this.catalogue.open(path);
    // PowerShell shares enough with a shell for its downloads to be seen, but not for it to count as read.
    const other = demanded && !WINDOWS_SCRIPT.test(path) ? undefined : this.catalogue.otherLanguageOf(path);
    if (other && other !== GO) this.problems.set(path, notAnalysed(other));
    if (other && other !== GO && !WINDOWS_SCRIPT.test(path)) return undefined;
    const language =
      demanded ?? ('text' in opened ? languageByShebang(opened.text) : undefined) ?? languageByName(path) ?? 'shell';
    const key = `${language} ${path}`;
    if (this.opened.has(key)) return this.opened.get(key);
    if ('problem' in opened) this.problems.set(path, opened.problem);
    const unit = 'text' in opened ? this.lower(opened, language) : undefined;
    this.opened.set(key, unit);
    return unit;
  }

  isAnalysed(path: string): boolean {
    return ['javascript', 'python', 'shell', 'rust', 'go'].some((language) => this.opened.get(`${language} ${path}`));
  }

  load(specifier: string, by: Call): Module[] {
    const known = this.loaded.get(by) ?? new Map<string, Module[]>();
    this.loaded.set(by, known);
    const modules = known.get(specifier) ?? this.modulesFor(specifier, by);
    known.set(specifier, modules);
    return modules;
  }

  submodule({ path, unit }: Module, name: string): Module | undefined {
    if (unit?.language === 'javascript') return undefined;
    const stem = posix.join(path, name);
    const file = this.catalogue.pythonModule(stem);
    if (!file && !this.catalogue.hasFolder(stem)) return undefined;
    return { is: 'module', path: stem, unit: file ? this.open(file, 'python') : undefined };
  }

  record(effect: Effect): void {
    this.effects.push(effect);
  }

  runFile(written: string, language: Language | undefined, at: Site, within?: Routine): void {
    const from = at.source.path;
    const named = this.catalogue.named(written, from);
    if (named.length === 0 && language === 'javascript') named.push(...this.imports.javascript(written, from));
    // A shell may have changed folder first.
    if (named.length === 0 && !within) named.push(...this.catalogue.named(`${HOLE}/${posix.basename(written)}`, from));
    // What a package manager installed for a project's own scripts is a dependency, and not the tool.
    const isDependency = (path: string): boolean =>
      path.endsWith('/') && path !== GIT_FOLDER && from.endsWith('package.json');
    for (const to of named.filter((path) => !isDependency(path))) {
      this.links.push({ from, to, start: at.start, within });
      if (!to.endsWith('.json')) this.open(to, written.includes(HOLE) ? undefined : language);
    }
  }

  runOther(operands: readonly string[], language: OtherLanguage, at: Site, within?: Routine): void {
    const { catalogue } = this;
    const from = at.source.path;
    const named = operands.flatMap((written) =>
      catalogue.named(written, from).filter((path) => posix.basename(path) === posix.basename(written)),
    );
    // A build tool is given a folder or nothing, and finds the sources itself.
    const builds = operands.some((word) => /^(?:run|build|install)$/.test(word));
    const sources = builds ? catalogue.paths.filter((path) => language.ending.test(path) && !looksLikeTest(path)) : [];
    for (const to of [...named.slice(0, 1), ...sources]) {
      this.links.push({ from, to, start: at.start, within });
      if (language === GO) this.open(to);
      else this.problems.set(to, notAnalysed(language));
    }
  }

  runOtherCode({ name }: OtherLanguage, at: Site): void {
    this.problems.set(at.source.path, `it runs a line of ${name}, which is not analysed`);
  }

  runCode(code: string, language: Language, at: Site): void {
    if (code.length < 8 || this.followed.size > MOST_EMBEDDED || !this.isNew(`${at.source.path} ${code}`)) return;
    this.lower({ path: at.source.path, text: code, embeddedAt: at.source.embeddedAt ?? at }, language);
  }

  runScript(name: string, at: Site): void {
    const manifest = at.source.path.endsWith('package.json') ? at.source : undefined;
    const scripts = manifest ? tableOf(this.manifests.read(manifest.path)['scripts']) : {};
    for (const script of [`pre${name}`, name, `post${name}`]) {
      const text = textOf(scripts[script]);
      if (!manifest || !text || !this.isNew(`${manifest.path} ${script}`)) continue;
      new Shell(this, siteIn(manifest, text)).run(text);
    }
  }

  syntaxError(source: Source, offset: number | undefined): void {
    if (offset === undefined || source.embeddedAt) return;
    if (WINDOWS_SCRIPT.test(source.path)) return;
    const reason = source.text.includes('\0')
      ? 'it is binary data'
      : `it has a syntax error on line ${lineAt(source, offset)}`;
    this.problems.set(source.path, reason);
  }

  /** Runs one file's share of the work. Code that nests deeper than the stack costs that file alone. */
  guarded(source: Source, work: () => void): void {
    this.announce(source.path);
    try {
      work();
    } catch (error) {
      const isTooDeep = (error as Error).name === 'RangeError';
      this.problems.set(source.path, isTooDeep ? 'it is nested too deeply' : 'it could not be analysed');
    }
  }

  private isNew(key: string): boolean {
    return !this.followed.has(key) && Boolean(this.followed.add(key));
  }

  private lower(source: Source, language: Language): Unit {
    const unit = emptyUnit(source, language, !this.isLibrary);
    this.units.push(unit);
    if (language === 'javascript') this.guarded(unit, () => this.syntaxError(unit, lowerJavaScript(unit)));
    if (language === 'python') this.guarded(unit, () => this.syntaxError(unit, lowerPython(unit)));
    if (language === 'go') this.guarded(unit, () => this.lowerGo(unit));
    return unit;
  }

  private lowerGo(unit: Unit): void {
    const { error, imports, hasC } = lowerGo(unit, (this.goPackages ??= new GoPackages(this.catalogue)));
    this.syntaxError(unit, error);
    if (hasC) this.problems.set(unit.path, 'it holds C code, which is not analysed');
    for (const to of imports) this.links.push({ from: unit.path, to, start: 0, within: undefined });
  }

  private modulesFor(specifier: string, { within, start, args }: Call): Module[] {
    const { path: from, language } = within.unit;
    const reach = (to: string): Unit | undefined => {
      this.links.push({ from, to, start, within });
      return /\.(?:json|css|svg|png|html)$/.test(to) && this.isData(to, within.unit)
        ? undefined
        : this.open(to, language);
    };
    if (language === 'javascript') {
      // A folder that was left out counts as loaded only when an import spells out a path into it.
      const found = this.imports
        .javascript(specifier, from)
        .filter((path) => args[0]?.op === 'text' || !path.endsWith('/'));
      return found.map((path) => ({ is: 'module', path, unit: reach(path) }));
    }
    const stem = this.imports.python(specifier, from);
    if (stem === undefined) return [];
    const file = this.catalogue.pythonModule(stem);
    const initialiser = this.catalogue.pythonModule(posix.dirname(stem));
    if (initialiser && initialiser !== from) reach(initialiser);
    return [{ is: 'module', path: stem, unit: file ? reach(file) : undefined }];
  }

  /** `require` runs a file of any ending but `.json`. An `import` of a style sheet or picture is a bundler's affair. */
  private isData(path: string, importer: Unit): boolean {
    return path.endsWith('.json') || !importer.text.includes('require(');
  }
}
