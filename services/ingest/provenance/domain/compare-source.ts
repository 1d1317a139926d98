import { posix } from 'node:path';
import ignore from 'ignore';
import type { SourceMatch } from '../../../../contracts/evidence/provenance.js';

export interface FileFacts {
  /** Of the content with its line endings normalised, since a checkout may change them. */
  readonly hash: string;
  readonly size: number;
  /** It starts with `#!` or is a compiled program, so it is code whatever its name. */
  readonly runnable: boolean;
}
export type FileIndex = ReadonlyMap<string, FileFacts>;

/** The repository at the attested commit. */
export interface Source {
  readonly files: FileIndex;
  /** The package's folder within it, or '' for the top. */
  readonly root: string;
  /** It has a step that produces files: a build or pack script, or a build backend. */
  readonly builds: boolean;
  /** Where its compiler configuration puts output, relative to `root`. */
  readonly outputFolders: readonly string[];
  /** The text of each .gitignore from the top down to `root`, by folder. */
  readonly ignores: ReadonlyMap<string, string>;
  readonly bundlesDependencies: boolean;
}

type Difference = SourceMatch['differences'][number];

const MAX_DIFFERENCES = 100;
const CODE = /\.([cm]?[jt]sx?|py[cw]?|pth|sh|bash|zsh|ps1|bat|cmd|rb|php|pl|node|wasm|so|pyd|dll|dylib|exe|gypi?)$/i;
const PROSE = /\.(md|markdown|rst|txt)$|(^|\/)(licen[sc]e|notice|authors|readme|changelog)$/i;
const MANIFEST =
  /(^|\/)(package\.json|npm-shrinkwrap\.json|server\.json|PKG-INFO|pyproject\.toml|setup\.cfg|Cargo\.(toml|lock))$/;
const DECLARATIONS = /\.d\.[cm]?ts$/;
const OUTPUT_FOLDERS = ['dist', 'build', 'out'];
/** Projects keep either their sources or their output in these. */
const AMBIGUOUS_FOLDERS = ['lib', 'libs', 'esm', 'cjs', 'es', 'umd', 'bundle', 'distribution'];
const COMPILED_FROM = ['.ts', '.tsx', '.mts', '.cts', '.jsx', '.coffee'];
const VERSION_STAMP = /(^|\/)_*version_*\.py$/;
const VERSION_STAMP_BYTES = 2048;
const PYTHON_OUTPUT = /\.(so|pyd|dylib|dll)(\.\d+)*$|_pb2(_grpc)?\.py$/;

/** Answers, for one file of an artifact, what the source says about it. */
class Comparison {
  private readonly hashes: ReadonlySet<string>;
  private readonly folders = new Set<string>();
  private readonly ignores: [folder: string, rules: ignore.Ignore][];

  constructor(
    private readonly source: Source,
    private readonly python: boolean,
  ) {
    this.hashes = new Set([...source.files.values()].map(({ hash }) => hash));
    this.ignores = [...source.ignores].map(([folder, text]) => [
      folder,
      ignore({ allowRelativePaths: true }).add(text),
    ]);
    for (const path of source.files.keys()) {
      for (
        let folder = posix.dirname(path);
        folder !== '.' && !this.folders.has(folder);
        folder = posix.dirname(folder)
      )
        this.folders.add(folder);
    }
  }

  differenceOf(path: string, file: FileFacts): Difference['change'] | null {
    const code = file.runnable || CODE.test(path);
    if (DECLARATIONS.test(path) || (!code && (MANIFEST.test(path) || PROSE.test(path)))) return null;
    if (
      VERSION_STAMP.test(path) &&
      file.size <= VERSION_STAMP_BYTES &&
      (path.endsWith('_version.py') || !this.originalOf(path))
    )
      return null;
    const original = this.originalOf(path);
    if (original) return original.hash === file.hash || (this.source.builds && this.isOutput(path)) ? null : 'changed';
    return !code || this.hashes.has(file.hash) || this.isOutput(path) || this.isGenerated(path) ? null : 'extra';
  }

  private inSource(path: string): string {
    return posix.join(this.source.root, path);
  }

  /** A wheel holds a package without the folder that the repository keeps it in. */
  private originalOf(path: string): FileFacts | undefined {
    const homes = this.python ? ['', 'src', 'lib', 'python'] : [''];
    return homes.map((home) => this.source.files.get(this.inSource(posix.join(home, path)))).find(Boolean);
  }

  private isOutput(path: string): boolean {
    if (this.python) return PYTHON_OUTPUT.test(path);
    const stem = path.replace(/\.[cm]?js$/, '');
    const compiled = COMPILED_FROM.some((extension) => this.source.files.has(this.inSource(stem + extension)));
    return (
      compiled || [...OUTPUT_FOLDERS, ...this.source.outputFolders].some((folder) => path.startsWith(`${folder}/`))
    );
  }

  /** Output that only its absence from the source marks as such. */
  private isGenerated(path: string): boolean {
    const [top = ''] = path.split('/');
    if (top === 'node_modules') return this.source.bundlesDependencies;
    if (!this.python && AMBIGUOUS_FOLDERS.includes(top) && !this.folders.has(this.inSource(top))) return true;
    if (!this.source.builds) return false;
    // A package that is published from its output folder has `a.js` where the source has `src/a.ts`.
    if (!this.python && this.isOutput(`src/${path}`)) return true;
    return this.ignores.some(([folder, rules]) =>
      rules.ignores(this.inSource(path).slice(folder ? folder.length + 1 : 0)),
    );
  }
}

/** Build output and rewritten manifests are no mismatch. A changed source file, or other code that the source lacks, is. */
export function compareSource(artifacts: readonly FileIndex[], source: Source, ecosystem: 'npm' | 'pypi'): SourceMatch {
  const comparison = new Comparison(source, ecosystem === 'pypi');
  const found = new Map<string, Difference>();
  for (const [path, file] of artifacts.flatMap((files) => [...files])) {
    const change = comparison.differenceOf(path, file);
    if (change) found.set(path, { path, change });
  }
  if (found.size === 0) return { status: 'matches', differences: [] };
  const differences = [...found.values()].slice(0, MAX_DIFFERENCES);
  return {
    status: 'differs',
    differences,
    detail: `${found.size} ${found.size === 1 ? 'file differs' : 'files differ'} from the source.`,
  };
}
