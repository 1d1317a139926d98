import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { DETECTION_VERSION } from '../../contracts/evidence/detection-version.js';
import { SANDBOX_VERSION } from '../../services/sandbox/stored-runs.js';

const ROOT = new URL('../../', import.meta.url);
const RECORD = 'e2e/rules/released.json';
const read = (path: string) => readFileSync(new URL(path, ROOT), 'utf8');

const sources = ['services', 'infra']
  .flatMap((top) => readdirSync(new URL(top, ROOT), { recursive: true }).map((path) => `${top}/${String(path)}`))
  .filter((path) => /(?<!\.spec|\.fixture)\.ts$|^infra\/weights\/layers/.test(path))
  .sort();

/** Layout and whole-line comments change no result. */
function digestOf(folders: RegExp): string {
  const code = sources.filter((path) => folders.test(path)).map(read);
  expect(code).not.toEqual([]);
  const tokens = code.join('\n').replace(/^\s*(?:\/\/|\/\*|\* |\*\/).*|\s/gm, '');
  return createHash('sha256').update(tokens).digest('hex');
}

type Versions = Record<string, { version: number; digest: string }>;

function toRaise(released: Versions, now: Versions): string[] {
  return Object.entries(now)
    .filter(([name, { version, digest }]) => digest !== released[name]!.digest && version <= released[name]!.version)
    .map(([name]) => `Rules have changed since the last release: raise ${name}`);
}

it('asks for a new version only when the code has changed and the version has not', () => {
  const released = { V: { version: 1, digest: 'a' } };
  expect(toRaise(released, { V: { version: 1, digest: 'b' } })).toEqual([expect.stringContaining('raise V')]);
  expect(toRaise(released, { V: { version: 2, digest: 'b' } })).toEqual([]);
  expect(toRaise(released, released)).toEqual([]);
});

it('has raised the version of all rules that changed since the last release', () => {
  const versions = {
    DETECTION_VERSION: {
      version: DETECTION_VERSION,
      digest: digestOf(
        /^services\/static-scanner\/(domain|rules)\/|^services\/ingest\/.*\/rules\/|^infra\/(domain\/definitions|weights)\//,
      ),
    },
    SANDBOX_VERSION: {
      version: SANDBOX_VERSION,
      digest: digestOf(/^services\/sandbox\/domain\/|^infra\/(domain\/definitions|weights)\//),
    },
  };
  const record = JSON.parse(read(RECORD));
  expect(toRaise(record.versions, versions)).toEqual([]);

  const release = JSON.parse(read('package.json')).version;
  if (process.env.UPDATE_RULES && release !== record.release) {
    writeFileSync(new URL(RECORD, ROOT), `${JSON.stringify({ release, versions }, null, 2)}\n`);
  }
  // A new release is recorded by `npm run rules`.
  expect(JSON.parse(read(RECORD)).release).toBe(release);
});
