import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import { scratch } from '../../../../e2e/harness/paths.js';
import { indexFiles, readSource } from '../read-source.js';
import { compareSource } from './compare-source.js';

type Files = Record<string, string>;

function onDisk(files: Files) {
  const folder = scratch('source');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return { folder, files: Object.keys(files) };
}

async function differences(ecosystem: 'npm' | 'pypi', source: Files, artifact: Files) {
  const match = compareSource(
    [await indexFiles(onDisk(artifact))],
    await readSource(onDisk(source), 'tool', ecosystem),
    ecosystem,
  );
  return match.differences.map(({ change, path }) => `${change} ${path}`);
}

const BUILT = { 'package.json': '{"name":"tool","scripts":{"build":"tsc"}}' };

it.each<[string, Files, Files, string[]]>([
  [
    'line endings, prose and the manifest',
    { ...BUILT, 'a.js': 'a\n', 'README.md': 'old' },
    { 'package.json': '{}', 'a.js': 'a\r\n', 'README.md': 'new' },
    [],
  ],
  ['output in a usual folder', { 'src/a.ts': 'a' }, { 'dist/a.js': 'b', 'lib/a.js': 'b', 'a.d.ts': 'c' }, []],
  [
    'output where the compiler puts it',
    { 'tsconfig.json': '{"compilerOptions":{"outDir":"./target/",}} // x' },
    { 'target/a.js': 'b' },
    [],
  ],
  [
    'output beside its source, or published from the output folder',
    { ...BUILT, 'a.ts': 'a', 'src/b.ts': 'b' },
    { 'a.js': 'c', 'b.js': 'd' },
    [],
  ],
  ['output that git ignores', { ...BUILT, '.gitignore': '/cli.js' }, { 'cli.js': 'b' }, []],
  [
    'a package in a monorepo',
    { 'a.js': 'other', 'packages/x/package.json': '{"name":"tool"}', 'packages/x/a.js': 'a' },
    { 'a.js': 'a' },
    [],
  ],
  [
    'a changed file',
    { ...BUILT, 'a.js': 'a', 'data.json': '1' },
    { 'a.js': 'b', 'data.json': '2' },
    ['changed a.js', 'changed data.json'],
  ],
  ['a file swapped for another of the source', { 'a.js': 'a', 'b.js': 'b' }, { 'a.js': 'b' }, ['changed a.js']],
  ['changed committed output with no build', { 'dist/a.js': 'a' }, { 'dist/a.js': 'b' }, ['changed dist/a.js']],
  [
    'extra code among the sources',
    { ...BUILT, 'lib/a.js': 'a' },
    { 'lib/b.js': 'b', setup: '#!/bin/sh', 'logo.png': 'x' },
    ['extra lib/b.js', 'extra setup'],
  ],
  [
    'an undeclared bundle',
    { ...BUILT, '.gitignore': 'node_modules' },
    { 'node_modules/x/a.js': 'a' },
    ['extra node_modules/x/a.js'],
  ],
])('npm: %s', async (_, source, artifact, expected) => {
  expect(await differences('npm', source, artifact)).toEqual(expected);
});

it.each<[string, Files, string[]]>([
  [
    'a src layout with a version stamp',
    { 'tool/a.py': 'a', 'tool/_version.py': 'v', 'tool/fast.cpython-311.so': 'x', 'tool-1.dist-info/METADATA': 'm' },
    [],
  ],
  ['a changed module', { 'tool/a.py': 'b' }, ['changed tool/a.py']],
  [
    'a start-up file and a new module',
    { 'init.pth': 'import x', 'tool/b.py': 'b' },
    ['extra init.pth', 'extra tool/b.py'],
  ],
])('PyPI: %s', async (_, artifact, expected) => {
  const source = { 'servers/x/pyproject.toml': '[project]\nname = "Tool"', 'servers/x/src/tool/a.py': 'a' };
  expect(await differences('pypi', source, artifact)).toEqual(expected);
});
