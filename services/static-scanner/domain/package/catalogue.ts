import { posix } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { knownPart } from '../effect.js';
import { HOLE, ROOT } from '../syntax/form.js';
import type { Source } from '../syntax/form.js';
import { isBinary, isNativeCode, isWideText, languageByName, looksLikeTest } from './file.js';
import type { PackageFile } from './file.js';
import { otherLanguageOf } from './other-languages.js';
import type { OtherLanguage } from './other-languages.js';

const SCRIPT_ENDINGS = ['.js', '.cjs', '.mjs', '.ts', '.tsx', '.jsx', '.json', '.node'];
const INDEXES = ['index.js', 'index.cjs', 'index.mjs', 'index.ts'];
const PYTHON_ENDINGS = ['.py', '/__init__.py', '.pyc'];
const MOST_MATCHES = 500;
/** Linux reads no more than this of a script's first line. */
const GLANCE_BYTES = 256;

export const BINARY_DATA = 'it is binary data';
/** Never listed or stored, so it is known only by what names a file in it. */
export const GIT_FOLDER = '.git/';

export type Opened = Source | { readonly problem: string; readonly isNative?: boolean };

/** The files of one archive or folder, and the ways in which code refers to them. */
export class Catalogue {
  readonly paths: readonly string[];
  readonly bundlesDependencies: boolean;
  private readonly files: Map<string, PackageFile>;
  private readonly folders = new Set<string>();
  private readonly opened = new Map<string, Opened>();
  private readonly glanced = new Map<string, Opened>();
  private readonly extensionModules = new Map<string, string>();

  constructor(files: readonly PackageFile[]) {
    this.files = new Map(files.map((file) => [file.path, file]));
    this.paths = [...this.files.keys()];
    this.bundlesDependencies = this.paths.some((path) => path.includes('node_modules/'));
    for (const path of this.paths) {
      for (let at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) this.folders.add(path.slice(0, at));
      const stem = /^(.*?)(?:\.[\w-]+)?\.(?:so|pyd)$/.exec(path)?.[1];
      if (stem) this.extensionModules.set(stem, path);
    }
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  hasFolder(path: string): boolean {
    return this.folders.has(path);
  }

  open(path: string): Opened {
    const opened = this.opened.get(path) ?? this.read(path);
    this.opened.set(path, opened);
    return opened;
  }

  /** As `open`, with only the start of a text. Most of a large package is data, which need not stay in memory. */
  glance(path: string): Opened {
    const opened = this.opened.get(path) ?? this.glanced.get(path) ?? this.read(path, GLANCE_BYTES);
    this.glanced.set(path, opened);
    return opened;
  }

  firstLine(path: string): string | undefined {
    const opened = this.has(path) ? this.glance(path) : undefined;
    return opened && 'text' in opened ? /^.*/.exec(opened.text)?.[0] : undefined;
  }

  private read(path: string, most = Infinity): Opened {
    const content = this.files.get(path)?.read() ?? {
      problem: path === GIT_FOLDER ? "it is git's own folder" : 'it is missing',
    };
    if ('problem' in content) return content;
    const { bytes } = content;
    if (isNativeCode(bytes)) return { problem: 'it is compiled code', isNative: true };
    if (isWideText(bytes) && !languageByName(path)) return { path, text: legacyHookDecode(bytes.subarray(0, most)) };
    // JavaScript may hold any byte in a comment or a string, so only its parser can say that a file is not code.
    if (isBinary(bytes) && languageByName(path) !== 'javascript') return { problem: BINARY_DATA };
    return { path, text: new TextDecoder().decode(bytes.subarray(0, most)) };
  }

  source(path: string): Source | undefined {
    const opened = this.has(path) ? this.open(path) : undefined;
    return opened && 'text' in opened ? opened : undefined;
  }

  bytesOf(path: string): Uint8Array | undefined {
    const content = this.files.get(path)?.read();
    return content && 'bytes' in content ? content.bytes : undefined;
  }

  otherLanguageOf(path: string): OtherLanguage | undefined {
    const line = path.endsWith('.map') ? undefined : this.firstLine(path);
    return line === undefined ? undefined : otherLanguageOf(path, line);
  }

  /** Whether it belongs to a package that the tool carries with it. */
  isDependency(path: string): boolean {
    return /(?:^|\/)node_modules\//.test(path);
  }

  /** The folder or link that was left out, for a path that leads into one. */
  leftOut(path: string): string | undefined {
    for (let at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) {
      const found = [path.slice(0, at + 1), path.slice(0, at)].find((each) => this.has(each));
      if (found && 'problem' in this.open(found)) return found;
    }
    return /(?:^|\/)\.git\/./.test(path) ? GIT_FOLDER : undefined;
  }

  /** The file that Node would load for a path from the package's root. TypeScript sources stand in for their output. */
  script(path: string): string | undefined {
    const base = posix.normalize(path).replace(/\/$/, '');
    if (this.has(base)) return base;
    const stem = base === '.' ? '' : `${base}/`;
    const ending = SCRIPT_ENDINGS.find((each) => this.has(base + each));
    if (ending) return base + ending;
    const typed = [base.replace(/\.([cm]?)js$/, '.$1ts'), base.replace(/\.jsx?$/, '.tsx')];
    return (
      [...INDEXES.map((index) => stem + index), ...typed].find((candidate) => this.has(candidate)) ?? this.leftOut(base)
    );
  }

  pythonModule(stem: string): string | undefined {
    const base = posix.normalize(`./${stem}`).replace(/\/$/, '');
    const candidates = base === '.' ? ['__init__.py'] : PYTHON_ENDINGS.map((ending) => base + ending);
    return (
      candidates.find((path) => this.has(path)) ??
      this.extensionModules.get(base) ??
      (this.has(`${base}/`) ? `${base}/` : this.leftOut(base))
    );
  }

  /** The files that a path may name, as code in `from` writes it. A path with holes matches every script that fits. */
  named(written: string, from: string): string[] {
    const path = written.replaceAll('\\', '/').replace(/^file:\/\//, '');
    const bases = path.startsWith(ROOT)
      ? [`.${path.slice(ROOT.length)}`]
      : [posix.join(posix.dirname(from), path), path.replace(/^\//, '')];
    if (!path.includes(HOLE)) {
      for (const base of bases) {
        const found = this.script(base) ?? this.pythonModule(base);
        if (found) return [found];
      }
      return [];
    }
    if (knownPart(path).replace(/\.\w+$/, '') === '') return [];
    const pattern = posix.normalize(path.startsWith(HOLE) ? path : (bases[0] ?? '')).replaceAll('../', '');
    const [head = '', ...rest] = pattern.split(HOLE);
    const tail = rest.at(-1) ?? '';
    const isSpecific = /\w\.\w+$/.test(tail) || looksLikeTest(head);
    if (path.startsWith(HOLE) && !isSpecific) return [];
    const [withEnding, atTop] = [`${tail}.js`, tail.replace(/^\//, '')];
    const fits = (file: string): boolean =>
      file.startsWith(head) && (file.endsWith(tail) || file.endsWith(withEnding) || file === atTop);
    return this.paths
      .filter((file) => fits(file) && (isSpecific || (languageByName(file) && !looksLikeTest(file))))
      .slice(0, MOST_MATCHES);
  }
}
