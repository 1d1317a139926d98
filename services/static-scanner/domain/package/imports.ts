import { posix } from 'node:path';
import { HOLE, ROOT } from '../syntax/form.js';
import type { Catalogue } from './catalogue.js';
import { stringsIn, tableOf, textOf } from './manifests.js';
import type { Manifests } from './manifests.js';

/** Names of the standard library, which a file of the same name beside the importer is not taken to shadow. */
const STANDARD =
  /^(?:os|sys|subprocess|socket|base64|json|urllib|http|pathlib|zlib|codecs|builtins|importlib|types)(?:\.|$)/;

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? ['.'] : [folder, ...foldersAbove(folder)];
}

/** Follows the import rules of Node and Python, as far as the package's own files. */
export class Imports {
  /** By folder and specifier: neighbours import the same things. */
  private readonly resolved = new Map<string, readonly string[]>();
  private readonly stems = new Map<string, string | undefined>();

  constructor(
    private readonly catalogue: Catalogue,
    private readonly manifests: Manifests,
  ) {}

  /** The files that a folder's package.json offers to load or run, whether or not they exist. */
  declaredBy(folder: string): string[] {
    const { main, module, bin, exports, browser } = this.manifests.read(posix.join(folder, 'package.json'));
    return stringsIn([main, module, bin, exports, textOf(browser)])
      .filter((path) => !/\.d\.[cm]?ts$|package\.json$/.test(path))
      .map((path) => `${ROOT}/${posix.join(folder, path).replaceAll('*', HOLE)}`);
  }

  javascript(specifier: string, from: string): readonly string[] {
    const key = `${posix.dirname(from)}\0${specifier}`;
    const found = this.resolved.get(key) ?? this.resolve(specifier, from);
    this.resolved.set(key, found);
    return found;
  }

  private resolve(specifier: string, from: string): string[] {
    const { catalogue } = this;
    const inFolder = (folder: string): string[] =>
      this.declaredBy(folder).flatMap((path) => catalogue.named(path, from));
    if (/^(?:\.\.?(?:\/|$)|\/|file:)/.test(specifier) || specifier.startsWith(HOLE)) {
      const found = catalogue.named(specifier.replace(/\?.*/, ''), from);
      return found.length > 0 ? found : inFolder(posix.join(posix.dirname(from), specifier));
    }
    if (specifier.startsWith('#')) {
      const mapped = Object.entries(tableOf(this.manifests.read('package.json')['imports']));
      return mapped
        .filter(([key]) => key === specifier || (key.endsWith('*') && specifier.startsWith(key.slice(0, -1))))
        .flatMap(([key, targets]) =>
          stringsIn(targets).flatMap(
            (path) => catalogue.script(path.replace('*', specifier.slice(key.length - 1))) ?? [],
          ),
        );
    }
    if (!catalogue.bundlesDependencies) return [];
    const bundled = foldersAbove(from).map((folder) => posix.join(folder, 'node_modules', specifier));
    return bundled
      .flatMap((path) => [...inFolder(path), catalogue.script(path) ?? '/'])
      .filter((path) => !path.endsWith('/'));
  }

  /** A module's path without its ending, if the package has such a module or folder. */
  python(specifier: string, from: string): string | undefined {
    const key = `${posix.dirname(from)}\0${specifier}`;
    if (!this.stems.has(key)) this.stems.set(key, this.findStem(specifier, from));
    return this.stems.get(key);
  }

  private findStem(specifier: string, from: string): string | undefined {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const path = specifier.slice(dots).replaceAll('.', '/');
    if (dots === 0 && STANDARD.test(specifier)) return undefined;
    const above = foldersAbove(from);
    const isPackage = (folder: string): boolean => folder !== '.' && this.catalogue.has(`${folder}/__init__.py`);
    const roots = dots > 0 ? above.slice(dots - 1, dots) : [...above.filter((folder) => !isPackage(folder)), 'src'];
    const stems = roots.map((root) => posix.join(root, path));
    const isOwnFolder = (stem: string): boolean =>
      this.catalogue.hasFolder(stem) && (dots > 0 || from.startsWith(`${stem}/`));
    return (
      stems.find((stem) => this.catalogue.pythonModule(stem)) ?? stems.find((stem) => stem === '.' || isOwnFolder(stem))
    );
  }
}
