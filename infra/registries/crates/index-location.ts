import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { Failure } from '../../failure.js';

/** OSV's name for the ecosystem. */
export const CRATES_ECOSYSTEM = 'crates.io';

const CargoConfig = z.object({
  source: z
    .record(z.string(), z.object({ 'replace-with': z.string().optional(), registry: z.string().optional() }))
    .default({}),
  registries: z.record(z.string(), z.object({ index: z.string().optional() })).default({}),
});

const PROBE = '[package]\nname = "probe"\nversion = "0.0.0"\n[lib]\npath = "lib.rs"\n[dependencies]\nprobed = "1"\n';

function unknownIndex(reason: string): Failure {
  return new Failure('unsupported', `${reason} Set STILLSAFE_CRATES_URL to the address of a sparse crates index.`);
}

/** The mirror that cargo's configuration puts in place of the public registry, if any. */
async function replacementIn(cargoHome: string): Promise<string | undefined> {
  const file = ['config', 'config.toml'].map((name) => join(cargoHome, name)).find((path) => existsSync(path));
  if (!file) return undefined;
  const { source, registries } = await readFile(file)
    .then((bytes) => CargoConfig.parse(parse(new TextDecoder().decode(bytes))))
    .catch(() => Promise.reject(unknownIndex(`${file} is not a cargo configuration that can be read.`)));
  const chain = new Set(['crates-io']);
  for (const name of chain) chain.add(source[name]?.['replace-with'] ?? name);
  const name = [...chain].at(-1) ?? '';
  if (chain.size === 1) return undefined;
  const index = source[name]?.registry ?? registries[name]?.index;
  if (!index?.startsWith('sparse+')) throw unknownIndex(`Cargo's source "${name}" is not a sparse index.`);
  return index.slice('sparse+'.length).replace(/\/+$/, '');
}

/** Cargo names its cache of an index `HOST-HASH`. */
function publicIndexIn(text: string): string | undefined {
  const hosts = [...text.matchAll(/([\w.]+)-[0-9a-f]{16}\b/g)].map(([, host = '']) => host);
  const host = hosts.find((name) => name.endsWith(`.${CRATES_ECOSYSTEM}`));
  return host && `https://${host}`;
}

/** Stable cargo has no command that prints its defaults, but an offline resolution logs where it looked. */
async function askCargo(): Promise<string> {
  const cwd = await mkdtemp(join(tmpdir(), 'stillsafe-cargo-'));
  try {
    await writeFile(join(cwd, 'Cargo.toml'), PROBE);
    const env = { ...process.env, CARGO_HOME: cwd, CARGO_LOG: 'cargo::sources::registry=trace' };
    return await new Promise((resolve) => {
      const options = { cwd, env, timeout: 10_000 };
      execFile('cargo', ['generate-lockfile', '--offline'], options, (_error, _output, log) => resolve(log));
    });
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

/** The index that cargo would use on this machine. */
export async function cargoIndex(cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo')): Promise<string> {
  const cached = await readdir(join(cargoHome, 'registry', 'index')).catch(() => []);
  const index = (await replacementIn(cargoHome)) ?? publicIndexIn(cached.join(' ')) ?? publicIndexIn(await askCargo());
  if (!index) throw unknownIndex('Stillsafe takes the crates index from cargo, and found no cargo that names one.');
  return index;
}
