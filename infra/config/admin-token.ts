import { randomBytes } from 'node:crypto';
import { DataFolder } from './data-folder.js';
import type { Settings } from './settings.js';

/** `STILLSAFE_TOKEN`, or the token in the data folder, which is made at first start. */
export async function adminToken(settings: Settings): Promise<string> {
  const folder = new DataFolder(settings.STILLSAFE_DATA_DIR);
  return settings.STILLSAFE_TOKEN ?? folder.secret('token', () => randomBytes(32).toString('base64url'));
}
