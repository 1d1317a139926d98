import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { missingPrograms, startCluster, stopCluster } from './cluster.js';

/** Gives a test or benchmark run a scratch folder and, unless it was handed one, a cluster. Both go when it exits. */
export default function setUp() {
  const scratch = mkdtempSync(join(tmpdir(), 'stillsafe-'));
  // Postgres and the sandbox run as other users when the tests run as root.
  chmodSync(scratch, 0o755);
  process.env.STILLSAFE_TEST_SCRATCH = scratch;
  process.once('SIGINT', () => process.exit(130));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  if (process.env.STILLSAFE_TEST_POSTGRES) return;

  const missing = missingPrograms();
  if (missing.length > 0) {
    process.env.STILLSAFE_TEST_MISSING = missing.join(', ');
    return;
  }
  const folder = join(scratch, 'cluster');
  process.prependOnceListener('exit', () => stopCluster(folder));
  Object.assign(process.env, startCluster(folder));
}
