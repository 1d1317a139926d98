import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import type { CrateVersion } from '../../../../../infra/registries/crates/client.js';
import { buildStepsOf, readManifest } from './manifest.js';
import { resolveCrates } from './resolve.js';

type Dep = CrateVersion['deps'][number];

function dep(name: string, req = '1', more: Partial<Dep> = {}): Dep {
  return { name, req, optional: false, default_features: true, features: [], ...more };
}

function crate(id: string, deps: Dep[] = [], more: Partial<CrateVersion> = {}): CrateVersion {
  const [name = '', vers = '1.0.0'] = id.split('@');
  return { name, vers, cksum: '', deps, ...more };
}

async function resolve(root: CrateVersion, ...published: CrateVersion[]) {
  const { crates, problems } = await resolveCrates(root, async (name) => published.filter((one) => one.name === name));
  return {
    paths: crates.map(({ crate, via }) => [...via, `${crate.name}@${crate.vers}`].join(' > ')).sort(),
    problems,
  };
}

describe('resolveCrates', () => {
  it('takes the newest version that is not yanked, under its true name, with build but not dev dependencies', async () => {
    const root = crate('root', [dep('alias', '1', { package: 'a' }), dep('tests', '1', { kind: 'dev' })]);
    const a = crate('a@1.1.0', [dep('cc', '1', { kind: 'build' })]);
    const found = await resolve(
      root,
      crate('a'),
      a,
      crate('a@1.2.0', [], { yanked: true }),
      crate('a@2.0.0'),
      crate('cc'),
    );
    expect(found).toEqual({ paths: ['a@1.1.0', 'a@1.1.0 > cc@1.0.0'], problems: [] });
  });

  it('lowers a version for a requirement that it meets later, and keeps incompatible lines apart', async () => {
    const b = crate('b', [dep('a', '>=1.0, <1.1'), dep('old', '0.1', { package: 'a' })]);
    const found = await resolve(crate('root', [dep('a'), dep('b')]), crate('a@0.1.5'), crate('a'), crate('a@1.1.0'), b);
    expect(found.paths).toEqual(['a@1.0.0', 'b@1.0.0', 'b@1.0.0 > a@0.1.5']);
  });

  it.each<[string[], string[]]>([
    [[], []],
    [['dep:opt'], ['opt@1.0.0']],
    [['opt'], ['opt@1.0.0']],
    [['opt?/more'], []],
    [['opt/more'], ['opt@1.0.0', 'opt@1.0.0 > extra@1.0.0']],
    [
      ['opt?/more', 'dep:opt'],
      ['opt@1.0.0', 'opt@1.0.0 > extra@1.0.0'],
    ],
  ])('follows the default features %j', async (features, paths) => {
    const root = crate('root', [dep('opt', '1', { optional: true })], { features2: { default: features } });
    const opt = crate('opt', [dep('extra', '1', { optional: true })], { features: { more: ['extra'] } });
    expect((await resolve(root, opt, crate('extra'))).paths).toEqual(paths);
  });

  it('says what it could not resolve', async () => {
    const found = await resolve(crate('root', [dep('a')]), crate('a', [], { yanked: true }));
    expect(found.problems).toEqual(['root@1.0.0 needs a 1: no version that is not yanked matches']);
  });

  it('lists exactly the crates that can be reached, cycles and all', async () => {
    const graphs = fc.array(fc.array(fc.nat(5), { maxLength: 3 }), { minLength: 6, maxLength: 6 });
    const property = fc.asyncProperty(graphs, async (edges) => {
      const crates = edges.map((needs, index) =>
        crate(
          `c${index}`,
          needs.map((to) => dep(`c${to}`)),
        ),
      );
      const reached = new Set([0]);
      for (const from of reached) for (const to of edges[from]!) reached.add(to);
      expect((await resolve(crates[0]!, ...crates)).paths).toHaveLength(reached.size - 1);
    });
    await fc.assert(property, { seed: 6 });
  });
});

describe('buildStepsOf', () => {
  it.each<[string, string[]]>([
    ['[package]', ['build.rs build.rs']],
    ['[package]\nbuild = false', []],
    ['[package]\nbuild = "./tools/gen.rs"', ['build.rs tools/gen.rs']],
    ['[package]\nbuild = false\n[lib]\nproc-macro = true', ['proc-macro src/lib.rs']],
  ])('reads %j', (toml, steps) => {
    const found = buildStepsOf(readManifest(Buffer.from(toml), 'a'), new Set(['build.rs']));
    expect(found.map(({ kind, name }) => `${kind} ${name}`)).toEqual(steps);
  });
});
