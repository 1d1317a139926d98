import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { digestOf } from '../../infra/signing/digest.js';
import { eventually, newStore, quickestBus, runCommand, scratch, Stillsafe } from '../harness/index.js';
import { OsvApi } from '../loopback/osv-api.js';
import { advisory, OsvBucket } from '../loopback/osv-bucket.js';

/** A copy of the backup whose mirror was loaded from `url`, since another location is read anew in any case. */
function backupFollowing(url: string) {
  const text = gunzipSync(readFileSync(new URL('0.1.0/database.gz', import.meta.url))).toString();
  const path = join(scratch(), 'database.gz');
  writeFileSync(path, gzipSync(text.replace(/(?<="cache\.osv_folders".*)sha256:\w+/, digestOf(url))));
  return path;
}

test.each(['export', 'API'])(
  'a record that 0.1.0 stored without its CWE-506 is read again from the %s',
  async (form) => {
    const [osv, api, store] = await Promise.all([OsvBucket.start(), new OsvApi().start(), newStore(quickestBus())]);
    const record = advisory('GHSA-test-0000-0000', 'stored', 'all', {
      modified: new Date(1_798_226_448_317).toISOString(),
      database_specific: { cwe_ids: ['CWE-506'] },
    });
    if (form === 'API') api.publish(record, record.modified);
    else await osv.publish(record);
    osv.down = form === 'API';
    expect(await runCommand(['restore', backupFollowing(osv.url)], store)).toMatchObject({ status: 0 });
    const stillsafe = await Stillsafe.start(quickestBus(), {
      ...store,
      STILLSAFE_SOURCES: 'osv',
      STILLSAFE_OSV_URL: osv.url,
      STILLSAFE_OSV_API_URL: form === 'API' ? api.url : '',
      STILLSAFE_POLL_CRON: '0 0 1 1 *',
    });
    try {
      await eventually(async () => expect((await stillsafe.tool('npm:stored')).decision).toBe('do_not_connect'));
    } finally {
      await Promise.all([stillsafe.stop(), osv.close(), api.close()]);
    }
  },
);
