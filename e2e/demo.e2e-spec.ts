import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { needs, runCommand, scratch } from './harness/index.js';
import { isolation } from './harness/isolation.js';

needs(isolation('bwrap'))('the demo, with a sandbox', () => {
  it('plays certified, bad release, revoked and alert', async () => {
    const { status, stdout } = await runCommand(['demo'], { STILLSAFE_SANDBOX: 'bwrap' });
    expect(stdout).toMatch(
      /^Stillsafe demo[^]*Certified: [^]*Do not connect[^]*canary_leak[^]*says: revoked[^]*tool\.drifted[^]*version: 1\.0\.0/,
    );
    expect(status).toBe(0);
  });
});

it('says what the demo cannot show with no sandbox, and leaves nothing behind', async () => {
  const temporary = scratch('demo');
  const data = join(scratch('own'), 'data');
  const { status, stdout } = await runCommand(['demo'], { TMPDIR: temporary, STILLSAFE_DATA_DIR: data });
  expect(stdout).toMatch(/6 of the 6 Certified checks[^]*There is no sandbox[^]*no mark to revoke[^]*tool\.drifted/);
  expect([status, existsSync(data), readdirSync(temporary)]).toEqual([0, false, []]);
});
