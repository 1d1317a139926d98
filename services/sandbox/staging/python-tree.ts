import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Failure, messageOf } from '../../../infra/failure.js';
import { pypiClient } from '../../../infra/registries/pypi/client.js';
import { makeReadable } from './context.js';
import type { StagingContext } from './context.js';

export interface Interpreter {
  readonly executable: string;
  readonly version: string;
}

const PIP_MS = 300_000;
const PINNED = /^[a-z0-9][\w.-]*==[\w.!+-]+( --hash=sha256:[0-9a-f]{64})*$/i;
/** pip resolves these with their dependencies, outside the sandbox, so the package does not get to choose them. */
const BUILD_TOOLS =
  /^(setuptools([-_]scm)?|wheel|hatchling|hatch[-_]vcs|flit[-_]core|poetry[-_]core|pdm[-_]backend|uv[-_]build)(?![\w.-])/i;
const MISSING_FILE = 'missing-requirements.txt';

/** Wheels only: installing one runs none of its code. */
async function pipInstall(
  python: Interpreter,
  target: string,
  args: readonly string[],
  context: StagingContext,
): Promise<void> {
  context.outbound.require('pypi');
  const env = {
    ...process.env,
    ...(await pypiClient(context)).pipEnvironment(),
    PIP_CACHE_DIR: join(context.cache.root, 'pip'),
  };
  const options = [
    '--only-binary=:all:',
    '--no-user',
    '--no-input',
    '--disable-pip-version-check',
    '--retries=1',
    '--quiet',
  ];
  await promisify(execFile)(
    python.executable,
    ['-I', '-m', 'pip', 'install', ...options, '--target', target, ...args],
    {
      env,
      cwd: dirname(target),
      timeout: PIP_MS,
    },
  );
}

/** The requirement for which pip says that there is no wheel. Any other failure is the download's. */
function withoutWheel(error: unknown, requirements: readonly string[]): string {
  const output = messageOf(error);
  const pin = /No matching distribution found for (\S+)/.exec(output)?.[1];
  const line = requirements.find((requirement) => requirement.split(' ')[0] === pin);
  if (line && !/Retrying|connection/i.test(output)) return line;
  if (error instanceof Failure) throw error;
  // pip's output can hold the index's address, and so a password.
  const reason = /No module named pip/.test(output) ? 'Python has no pip' : `pip failed${pin ? ` at ${pin}` : ''}`;
  throw new Failure('unreachable', `${reason}.`);
}

/** Installs pinned requirements. One that has no wheel is left out, because building it would run its code here. */
export async function pythonTree(
  lock: string,
  python: Interpreter,
  context: StagingContext,
): Promise<{ tree: string | null; complete: boolean }> {
  const lines = lock
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  if (lines.length === 0) return { tree: null, complete: true };
  const tree = await context.cache.entry('trees', [python.version, lines], async (target) => {
    const file = `${target}.txt`;
    let wanted = lines.filter((line) => PINNED.test(line));
    await mkdir(target);
    // pip wants a hash on every line or on none.
    const hashed = wanted.every((line) => line.includes('--hash'));
    while (wanted.length > 0) {
      await writeFile(file, wanted.map((line) => (hashed ? line : line.split(' ')[0])).join('\n'));
      try {
        await pipInstall(python, target, ['--no-deps', '--requirement', file], context);
        break;
      } catch (error) {
        const lacking = withoutWheel(error, wanted);
        wanted = wanted.filter((line) => line !== lacking);
      }
    }
    const missing = lines.filter((line) => !wanted.includes(line));
    if (missing.length > 0) await writeFile(join(target, MISSING_FILE), missing.join('\n'));
    await makeReadable(target);
  });
  return { tree, complete: !existsSync(join(tree, MISSING_FILE)) };
}

/** Null if they cannot be had: the build then falls back on the interpreter's own setuptools, or fails and says so. */
export function buildTree(
  requirements: readonly string[],
  python: Interpreter,
  context: StagingContext,
): Promise<string | null> {
  const names = requirements.flatMap((requirement) => BUILD_TOOLS.exec(requirement)?.[0] ?? []).sort();
  if (names.length === 0) return Promise.resolve(null);
  const install = async (target: string): Promise<void> => {
    await pipInstall(python, target, names, context);
    await makeReadable(target);
  };
  return context.cache.entry('trees', [python.version, 'build', names], install).catch(() => null);
}
