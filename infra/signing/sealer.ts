import { createHash, randomBytes } from 'node:crypto';
import { compactDecrypt, CompactEncrypt } from 'jose';
import { DataFolder } from '../config/data-folder.js';
import type { Settings } from '../config/settings.js';

/** Encrypts secrets before they enter an event or a table. The key is never in the database. */
export class Sealer {
  private key: Buffer | undefined;

  constructor(private readonly settings: Settings) {}

  async seal(secret: string): Promise<string> {
    return new CompactEncrypt(Buffer.from(secret))
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .encrypt(await this.load());
  }

  async open(sealed: string): Promise<string> {
    const { plaintext } = await compactDecrypt(sealed, await this.load()).catch(() => {
      throw new Error('A secret was sealed with another key. Give every service the same STILLSAFE_SEALING_KEY.');
    });
    return Buffer.from(plaintext).toString();
  }

  private async load(): Promise<Buffer> {
    if (this.key) return this.key;
    const folder = new DataFolder(this.settings.STILLSAFE_DATA_DIR);
    const secret =
      this.settings.STILLSAFE_SEALING_KEY ??
      (await folder.secret('sealing-key', () => randomBytes(32).toString('base64url')));
    return (this.key = createHash('sha256').update(secret).digest());
  }
}
