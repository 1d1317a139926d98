import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { projectConfigs, userConfigs } from './locations.js';
import { readConfig } from './read-config.js';
import type { Config } from './read-config.js';

export interface Found {
  readonly configs: Config[];
  /** The usual places that hold no file, perhaps no longer. */
  readonly absent: string[];
}

/** Reads the files named, and the project configs in any folder named. With none, this user's and this folder's. */
export async function findConfigs(named: readonly string[]): Promise<Found> {
  const machine = { platform: process.platform, home: homedir(), env: process.env };
  const paths = named.map((path) => resolve(path.replace(/^~(?=[\\/])/, machine.home)));
  const folders = paths.filter((path) => existsSync(path) && statSync(path).isDirectory());
  const usual =
    named.length === 0
      ? [...userConfigs(machine), ...projectConfigs(machine, process.cwd())]
      : folders.flatMap((folder) => projectConfigs(machine, folder));
  const files = new Set([
    ...paths.filter((path) => !folders.includes(path)),
    ...usual.filter((path) => existsSync(path)),
  ]);
  const configs: Config[] = [];
  for (const path of files) configs.push(await readConfig(path));
  return { configs, absent: [...new Set(usual)].filter((path) => !files.has(path)) };
}
