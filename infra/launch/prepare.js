// Runs before anything is installed or compiled, so it is plain JavaScript with no dependencies.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const SOURCES = ['services', 'contracts', 'infra', 'migrations'];
const COULD_NOT_TELL = 3;

/**
 * @param {string} doing
 * @param {string} command
 * @returns {void}
 */
function run(doing, command) {
  process.stderr.write(`${doing}…\n`);
  // A `npm pack --dry-run` or `npm install --global` that called us must not pass its flags on.
  const env = { ...process.env, npm_config_global: 'false', npm_config_dry_run: 'false' };
  // Standard output is kept for the command's own result.
  const { status } = spawnSync(command, { cwd: ROOT, env, shell: true, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(COULD_NOT_TELL);
}

/** @returns {boolean} */
function installed() {
  // npm writes this copy of the lockfile last, once an install is whole.
  const record = statSync(join(ROOT, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  const current = record !== undefined && record.mtimeMs + 2000 >= statSync(join(ROOT, 'package-lock.json')).mtimeMs;
  return current && existsSync(join(ROOT, 'node_modules/@nestjs/cli'));
}

/** @returns {string} */
function sourceFingerprint() {
  const hash = createHash('sha256');
  for (const folder of SOURCES) {
    for (const file of readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' })) {
      hash.update(`${file} ${statSync(join(ROOT, folder, file)).mtimeMs}`);
    }
  }
  return hash.digest('hex');
}

/**
 * Installs and builds, each only if it is out of date.
 * @returns {void}
 */
export function prepare() {
  if (!installed()) {
    run('Installing dependencies', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error');
  }
  const stamp = join(ROOT, 'dist/.built-from');
  const fingerprint = sourceFingerprint();
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint) return;
  run('Building', 'npm run --silent build');
  writeFileSync(stamp, fingerprint);
}
