import { createHash } from 'node:crypto';
import { ServerCredentials } from '../../../infra/mcp/credentials.js';
import { probeServer } from '../../../infra/mcp/probe.js';
import { digestOfJson } from '../../../infra/signing/digest.js';
import type { Lookout } from '../lookout.js';

/** An unchanged server's probe is put on record this often, which keeps its evidence well within a day old. */
const RECORD_EVERY_MS = 6 * 3_600_000;

/** Offset by tool, so that a thousand servers do not all fall due in one poll. */
function periodOf(tool: string): number {
  const offset = createHash('sha256').update(tool).digest().readUInt32BE();
  return Math.floor((Date.now() + offset) / RECORD_EVERY_MS);
}

/** No request says whether a server's definitions changed, so every look is a whole probe. */
export const lookout: Lookout = {
  source: () => null,
  async look({ tool, name }, _etag, { db, sealer, outbound }) {
    const { credential } = await new ServerCredentials(db, 'registry_watcher').of(tool, sealer);
    const { report, definitions, failure } = await probeServer(outbound, name, credential);
    const state = failure ? report.status : [report, definitions];
    return { fingerprint: digestOfJson([state, periodOf(tool)]), etag: null };
  },
};
