import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { scratch } from '../../../../e2e/harness/paths.js';
import { tarOfEntries } from '../../../../e2e/loopback/tar-entries.js';
import type { Entries } from '../../../../e2e/loopback/tar-entries.js';
import type { ImageConfig } from '../../../../infra/registries/oci/documents.js';
import { Overlay } from './domain/overlay.js';
import { ownFiles } from './domain/own-files.js';
import { installedPackages } from './domain/packages.js';
import { extractOwn } from './extract.js';
import { IMAGE_BUDGET, Layers } from './layers.js';

async function open(contents: (Entries | Buffer)[], config: ImageConfig['config'] = {}, budget = {}) {
  const folder = scratch('layers');
  const blobs = contents.map((layer) => (Buffer.isBuffer(layer) ? layer : gzipSync(tarOfEntries(layer))));
  const layers = new Layers(folder, { ...IMAGE_BUDGET, ...budget });
  await layers.read(
    blobs.map(({ length: size }, index) => ({ mediaType: '', digest: String(index), size })),
    { saveLayer: async ({ digest }, path) => writeFileSync(path, blobs[Number(digest)]!) },
  );
  const { written, skipped } = await extractOwn(ownFiles({ config }, layers), new Set(), layers, join(folder, 'out'));
  const own = Object.fromEntries([...written].map((path) => [path, readFileSync(join(folder, 'out', path), 'utf8')]));
  const { dependencies, problems } = installedPackages(layers.inventory, new Set(layers.overlay.files.keys()));
  const packages = dependencies.map(({ ecosystem, name, version }) => `${ecosystem} ${name} ${version}`).sort();
  return { own, packages, problems, skipped: [...layers.skipped, ...skipped] };
}

/** A zstd frame of one uncompressed block. */
function zstdOf(content: Buffer) {
  const header = Buffer.from('28b52ffd0050000000', 'hex');
  header.writeUIntLE((content.length << 3) | 1, 6, 3);
  return Buffer.concat([header, content]);
}

describe('layers', () => {
  it('applies whiteouts to lower layers only, wherever they stand', async () => {
    const { own } = await open([
      { 'app/gone.js': '0', 'app/old/a.js': '0', 'app/lib/a.js': '0', 'app/kept.js': '0', 'app/new.js': '0' },
      {
        'app/lib/b.js': '1',
        'app/lib/.wh..wh..opq': '',
        './app/.wh.gone.js': '',
        'app/.wh.old': '',
        '/app/new.js': '1',
      },
    ]);
    expect(own).toEqual({ 'app/kept.js': '0', 'app/new.js': '1', 'app/lib/b.js': '1' });
  });

  it('sees the same files as applying the layers from the bottom up', () => {
    const entry = fc.tuple(
      fc.constantFrom('', 'a/', 'a/b/'),
      fc.constantFrom('x', 'y', '.wh.x', '.wh.a', '.wh.b', '.wh..wh..opq'),
    );
    const property = fc.property(fc.array(fc.array(entry), { maxLength: 4 }), (stack) => {
      const expected = new Map<string, number>();
      for (const [layer, entries] of stack.entries()) {
        for (const [folder, name] of entries.filter(([, name]) => name.startsWith('.wh.'))) {
          const prefix = name.endsWith('opq') ? folder : `${folder}${name.slice(4)}/`;
          for (const path of expected.keys()) if (`${path}/`.startsWith(prefix)) expected.delete(path);
        }
        for (const [folder, name] of entries) if (!name.startsWith('.wh.')) expected.set(folder + name, layer);
      }
      const overlay = new Overlay();
      for (const [layer, entries] of [...stack.entries()].reverse()) {
        for (const parts of entries) overlay.add({ path: parts.join(''), layer, size: 0 });
      }
      expect(new Map([...overlay.files].map(([path, { layer }]) => [path, layer]))).toEqual(expected);
    });
    fc.assert(property, { seed: 6, numRuns: 200 });
  });

  it('reads plain, zstd and empty layers, and keeps every path inside', async () => {
    const layers = [tarOfEntries({ '../../a.js': 'a' }), zstdOf(tarOfEntries({ 'b.js': 'b' })), {}];
    expect(await open(layers)).toMatchObject({ own: { 'a.js': 'a', 'b.js': 'b' }, skipped: [] });
  });

  it.each(['28b52ffd00a8010000', '28b52ffda000000070010000'])(
    'refuses a zstd window of gigabytes: %s',
    async (frame) => {
      const layer = Buffer.concat([zstdOf(tarOfEntries({ 'b.js': 'b' })), Buffer.from(frame, 'hex')]);
      expect((await open([layer])).skipped).toMatchObject([
        { loaded: true, reason: expect.stringContaining('window') },
      ]);
    },
  );

  it('marks a damaged layer as unread', async () => {
    const whole = tarOfEntries({ 'a.js': 'a'.repeat(5000) });
    for (const layer of [
      whole.subarray(0, 2000),
      gzipSync(whole).subarray(0, 60),
      Buffer.from('not a tar'),
      Buffer.alloc(2048, 'x'),
    ]) {
      expect((await open([layer])).skipped).toContainEqual(expect.objectContaining({ path: 'layer 0', loaded: true }));
    }
  });

  it.each([{ downloadBytes: 4000 }, { unpackedBytes: 4000 }])(
    'spends the budget %j on the top layer first',
    async (budget) => {
      const { own, skipped } = await open([tarOfEntries({ 'a.js': 'a'.repeat(5000) }), { 'b.js': 'b' }], {}, budget);
      expect(own).toEqual({ 'b.js': 'b' });
      expect(skipped).toEqual([{ path: 'layer 0', reason: expect.stringContaining('size budget'), loaded: false }]);
    },
  );
});

describe("the author's files", () => {
  const base = { 'var/lib/dpkg/status': '', 'usr/bin/ldd': 'distribution', 'usr/lib/tool.sh': 'distribution' };

  it('are not those of the distribution or of third-party packages', async () => {
    const top = {
      'app/a.js': 'a',
      'app/node_modules/x/i.js': 'x',
      'usr/bin/added': 'added',
      'app/program': '\x7fELF\0',
    };
    const { own, skipped } = await open([base, top]);
    expect(Object.keys(own).sort()).toEqual(['app/a.js', 'usr/bin/added']);
    expect(skipped).toEqual([{ path: 'app/program', reason: 'a compiled program or binary data', loaded: false }]);
  });

  it('include what the command starts, with its package', async () => {
    const [modules, site] = ['usr/local/lib/node_modules', 'usr/local/lib/python3.12/site-packages'];
    const top = {
      'usr/local/bin/serve': { symlink: '../lib/node_modules/server/cli.js' },
      [`${modules}/server/cli.js`]: '',
      [`${modules}/server/lib.js`]: '',
      [`${modules}/server/node_modules/x/i.js`]: '',
      'usr/local/bin/report': 'from reporter.cli import main',
      [`${site}/reporter/cli.py`]: '',
      [`${site}/other/a.py`]: '',
    };
    const { own } = await open([base, top], { Cmd: ['sh', '-c', '/usr/lib/tool.sh && serve; report'] });
    expect(
      Object.keys(own)
        .map((path) => path.split('/').slice(-2).join('/'))
        .sort(),
    ).toEqual(['bin/report', 'lib/tool.sh', 'reporter/cli.py', 'server/cli.js', 'server/lib.js']);
  });

  it('include the bytes behind a hard link', async () => {
    const { own } = await open([{ 'usr/share/doc/x': 'code', 'app/a.js': { hardlink: 'usr/share/doc/x' } }]);
    expect(own).toEqual({ 'app/a.js': 'code' });
  });
});

describe('installed packages', () => {
  const status = `Package: libssl3\nStatus: install ok installed\nSource: openssl (3.0.1-1)\nVersion: 3.0.1-1+b1\nDescription: a\n Version: 9\n
Package: bash\nStatus: install ok installed\nVersion: 5.2-2\n\nPackage: gone\nStatus: deinstall ok config-files\nVersion: 1\n`;

  it.each([
    ['ID=debian\nVERSION_ID="12"', 'Debian:12'],
    ['VERSION_ID="22.04"\nID=ubuntu\nID_LIKE=debian', 'Ubuntu:22.04:LTS'],
  ])('are named by source package on %j', async (release, ecosystem) => {
    const layer = {
      'usr/lib/os-release': release,
      'etc/os-release': { symlink: '../usr/lib/os-release' },
      'var/lib/dpkg/status': status,
    };
    expect((await open([layer])).packages).toEqual([`${ecosystem} bash 5.2-2`, `${ecosystem} openssl 3.0.1-1`]);
  });

  it('come from apk, Python and npm too, less those that a later layer removed', async () => {
    const { packages } = await open([
      {
        'etc/alpine-release': '3.20.1\n',
        'lib/apk/db/installed': 'C:x\nP:libcrypto3\nV:3.3.0-r1\no:openssl\n\nP:musl\nV:1.2.5-r0\n',
        'venv/site-packages/Py_Thing-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: Py_Thing\nVersion: 1.0\n',
        'app/node_modules/@a/alias/package.json': '{"name":"real","version":"2.0.0"}',
        'app/node_modules/old/package.json': '{"name":"old","version":"1.0.0"}',
      },
      { 'app/node_modules/.wh.old': '' },
    ]);
    expect(packages).toEqual([
      'Alpine:v3.20 musl 1.2.5-r0',
      'Alpine:v3.20 openssl 3.3.0-r1',
      'PyPI py-thing 1.0',
      'npm real 2.0.0',
    ]);
  });

  it('are reported as unchecked on an unknown distribution', async () => {
    expect((await open([{ 'var/lib/dpkg/status': status }])).problems).toEqual([
      expect.stringContaining('not checked'),
    ]);
  });
});
