import { describe, expect, it } from '@jest/globals';
import { readCargoLock } from './cargo.js';
import { runtimeDependencies } from './graph.js';
import type { LockReader } from './graph.js';
import { readNpmLock } from './npm.js';
import { readPnpmLock } from './pnpm.js';
import { readPipfileLock, readPoetryLock, readRequirements, readUvLock } from './python.js';
import { readYarnLock } from './yarn.js';

const MANIFEST = JSON.stringify({ dependencies: { alias: 'npm:a@^1' }, devDependencies: { tests: '1' } });

function read(reader: LockReader, text: string) {
  return runtimeDependencies(reader(text, [MANIFEST]))
    .map(({ name, version, origin, via }) =>
      [...via, `${name}@${origin === 'registry' ? version : origin}`].join(' > '),
    )
    .sort();
}

const toml = (...packages: string[]) => packages.map((one) => `[[package]]\n${one.replaceAll('; ', '\n')}`).join('\n');
const GIT = 'git+https://user:secret@code.test/fork.git#abc';

/** In each, the project needs `a`, which needs `b` and a git fork. `tests` is for development. */
const LOCKFILES: [string, LockReader, string][] = [
  [
    'package-lock.json 3',
    readNpmLock,
    JSON.stringify({
      packages: {
        '': { dependencies: { alias: 'npm:a@^1' } },
        'node_modules/alias': { name: 'a', version: '1.0.0', dependencies: { b: '2', fork: GIT } },
        'node_modules/alias/node_modules/b': { version: '2.0.0', resolved: 'https://mirror.test/b/-/b-2.0.0.tgz' },
        'node_modules/b': { version: '1.0.0', dev: true },
        'node_modules/fork': { version: '3.0.0', resolved: GIT },
      },
    }),
  ],
  [
    'package-lock.json 1',
    readNpmLock,
    JSON.stringify({
      dependencies: {
        alias: { version: 'npm:a@1.0.0', requires: { b: '2', fork: GIT }, dependencies: { b: { version: '2.0.0' } } },
        fork: { version: GIT },
        tests: { version: '1.0.0', dev: true },
      },
    }),
  ],
  [
    'pnpm-lock.yaml 9',
    readPnpmLock,
    `lockfileVersion: '9.0'
importers:
  .:
    dependencies: { alias: { specifier: 'npm:a@^1', version: a@1.0.0(b@2.0.0) } }
    devDependencies: { tests: { specifier: '1', version: 1.0.0 } }
snapshots:
  a@1.0.0(b@2.0.0): { dependencies: { b: 2.0.0, fork: '${GIT}' } }
  b@2.0.0: {}
  fork@${GIT}: {}
  tests@1.0.0: {}`,
  ],
  [
    'yarn.lock 1',
    readYarnLock,
    `# yarn lockfile v1\n\n"alias@npm:a@^1":\n  version "1.0.0"\n  dependencies:\n    b "^2"\n    fork "${GIT}"\n
b@^2, b@~2.0.0:\n  version "2.0.0"\n\n"fork@${GIT}":\n  version "3.0.0"\n\ntests@1:\n  version "1.0.0"\n`,
  ],
  [
    'yarn.lock 8',
    readYarnLock,
    `__metadata:\n  version: 8\n"alias@npm:a@^1":\n  version: 1.0.0\n  dependencies:\n    b: "npm:^2"\n    fork: "${GIT}"
"b@npm:^2, b@npm:~2.0.0":\n  version: 2.0.0\n"fork@${GIT}":\n  version: 3.0.0\n"tests@npm:1":\n  version: 1.0.0\n`,
  ],
  [
    'Cargo.lock',
    readCargoLock,
    toml(
      'name = "own"; version = "0.1.0"; dependencies = ["a"]',
      'name = "a"; version = "1.0.0"; source = "registry+https://index.test"; dependencies = ["b 2.0.0", "fork"]',
      'name = "b"; version = "2.0.0"; source = "sparse+https://index.test/"',
      `name = "fork"; version = "3.0.0"; source = "${GIT}"`,
    ),
  ],
  [
    'uv.lock',
    readUvLock,
    toml(
      'name = "own"; source = { editable = "." }; dependencies = [{ name = "a", extra = ["x"] }]',
      'name = "a"; version = "1.0.0"; dependencies = [{ name = "b" }]; optional-dependencies = { x = [{ name = "fork" }] }',
      'name = "b"; version = "2.0.0"',
      'name = "fork"; version = "3.0.0"; source = { git = "https://code.test/fork" }',
      'name = "tests"; version = "1.0.0"',
    ),
  ],
  [
    'poetry.lock',
    readPoetryLock,
    toml(
      'name = "A"; version = "1.0.0"; dependencies = { B = "*", fork = "*" }',
      'name = "b"; version = "2.0.0"',
      'name = "fork"; version = "3.0.0"; source = { type = "git", url = "https://code.test/fork" }',
      'name = "tests"; version = "1.0.0"; groups = ["dev"]',
    ),
  ],
];

describe('lockfiles', () => {
  it.each(LOCKFILES)('%s gives run-time packages with their paths and origins', (_, reader, text) => {
    for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
      expect([...new Set(read(reader, saved))]).toEqual(['a@1.0.0', 'a@1.0.0 > b@2.0.0', 'a@1.0.0 > fork@git']);
    }
    expect(JSON.stringify(runtimeDependencies(reader(text, [MANIFEST])))).not.toContain('secret');
  });

  it('refuses a chain of dependencies that is absurdly long', () => {
    const link = (_: unknown, n: number) => `name = "p${n}"; version = "1"; dependencies = { p${n + 1} = "*" }`;
    expect(() => read(readPoetryLock, toml(...Array.from({ length: 200 }, link)))).toThrow(/nest over 100 deep/);
  });

  it('takes only exact pins from requirements, and counts the rest', () => {
    const text =
      '# tools\r\nDjango_Thing[x] == 4.2.1 ; python_version > "3" \\\r\n  --hash=sha256:0\r\nflask>=2\r\nrich==13.*\r\n';
    expect(read(readRequirements, text)).toEqual(['django-thing@4.2.1']);
    expect(readRequirements(text, []).unpinned).toBe(2);
    expect(read(readPipfileLock, '{"default":{"a":{"version":"==1.0"}},"develop":{"b":{"version":"==1"}}}')).toEqual([
      'a@1.0',
    ]);
  });
});
