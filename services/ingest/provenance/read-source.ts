import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import pLimit from 'p-limit';
import { z } from 'zod';
import { PackageJson } from '../../../infra/registries/npm/packument.js';
import { normaliseName } from '../../../infra/registries/pypi/names.js';
import { readManifest } from '../packages/published-file.js';
import type { Contents } from '../packages/published-file.js';
import { bundledNames } from '../surfaces/npm/domain/wanted.js';
import type { FileFacts, FileIndex, Source } from './domain/compare-source.js';

const BUILD_SCRIPT = /build|compile|bundle|prepare|prepack|prepublish/;
const TsConfig = z.object({ compilerOptions: z.object({ outDir: z.string() }) });

async function factsOf(file: string): Promise<FileFacts> {
  const hash = createHash('sha256');
  let start: string | undefined;
  let held = '';
  for await (const chunk of createReadStream(file, 'latin1') as AsyncIterable<string>) {
    start ??= chunk.slice(0, 4);
    const text = (held + chunk).replaceAll('\r\n', '\n');
    held = text.endsWith('\r') ? '\r' : '';
    hash.update(text.slice(0, text.length - held.length), 'latin1');
  }
  const runnable = ['#!', '\x7fELF'].some((magic) => start?.startsWith(magic));
  return { hash: hash.update(held).digest('hex'), size: (await stat(file)).size, runnable };
}

export async function indexFiles({ folder, files }: Contents): Promise<FileIndex> {
  return new Map(await pLimit(8).map(files, async (path) => [path, await factsOf(join(folder, path))] as const));
}

const folderOf = (path: string): string => posix.dirname(path).replace(/^\.$/, '');

/** The shallowest manifest that names the package, since a repository may hold many packages. */
async function findRoot(contents: Contents, name: string, ecosystem: 'npm' | 'pypi'): Promise<string> {
  const pattern = ecosystem === 'npm' ? /(^|\/)package\.json$/ : /(^|\/)(pyproject\.toml|setup\.cfg|setup\.py)$/;
  const manifests = contents.files
    .filter((path) => pattern.test(path))
    .sort((a, b) => a.split('/').length - b.split('/').length);
  for (const path of manifests) {
    const text = await readManifest(contents, path);
    const named =
      ecosystem === 'npm'
        ? PackageJson.safeParse(parseJsonc(text)).data?.name
        : normaliseName(/\bname\s*=\s*["']?([\w.-]+)/.exec(text)?.[1] ?? '');
    if (named === name) return folderOf(path);
  }
  return '';
}

/** `directory` is where the package says that it is kept. */
export async function readSource(
  contents: Contents,
  name: string,
  ecosystem: 'npm' | 'pypi',
  directory?: string,
): Promise<Source> {
  const files = await indexFiles(contents);
  const text = async (path: string): Promise<string> => (files.has(path) ? readManifest(contents, path) : '');
  const declared = directory && posix.join(directory, 'package.json');
  const root = declared && files.has(declared) ? folderOf(declared) : await findRoot(contents, name, ecosystem);

  const ignores = new Map<string, string>();
  for (let folder = root; !ignores.has(folder); folder = folderOf(folder))
    ignores.set(folder, await text(posix.join(folder, '.gitignore')));
  const manifestIn = async (folder: string): Promise<PackageJson> =>
    PackageJson.safeParse(parseJsonc(await text(posix.join(folder, 'package.json')))).data ?? {};
  const [own, top] = [await manifestIn(root), await manifestIn('')];
  const outputFolders: string[] = [];
  for (const path of contents.files.filter(
    (file) => folderOf(file) === root && /(^|\/)tsconfig[^/]*\.json$/.test(file),
  )) {
    const outDir = TsConfig.safeParse(parseJsonc(await text(path))).data?.compilerOptions.outDir;
    if (outDir) outputFolders.push(posix.join(outDir, '.').replace(/\/$/, ''));
  }
  const builds =
    ecosystem === 'pypi' || Object.keys({ ...own.scripts, ...top.scripts }).some((script) => BUILD_SCRIPT.test(script));
  return { files, root, builds, outputFolders, ignores, bundlesDependencies: bundledNames(own).length > 0 };
}
