import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const MAIN = join(ROOT, 'dist/services/main.js');
export const SHARED_DATA = join(ROOT, '../shared/data');

/** A new folder, which goes when the test run ends. */
export function scratch(name = 'scratch') {
  return mkdtempSync(join(process.env.STILLSAFE_TEST_SCRATCH ?? tmpdir(), `stillsafe-${name}-`));
}

/** The lines of a text file in the shared data, less blanks and comments. */
export function sharedLines(path: string) {
  const bytes = readFileSync(join(SHARED_DATA, path));
  const text = (path.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
  return text.split('\n').filter((line) => line.trim() && !line.startsWith('#'));
}
