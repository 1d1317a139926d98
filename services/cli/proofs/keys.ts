import { withServer } from '../connection/with-server.js';
import { plain, print, printJson } from '../terminal/output.js';

export const KEYS_PATH = '/.well-known/jwks.json';

export async function printKeys(): Promise<void> {
  printJson(await withServer((client) => client.get(KEYS_PATH)));
}

export async function rotateKey({ json }: { json?: boolean }): Promise<void> {
  const rotated = await withServer((client) => client.post<{ kid: string }>('/v1/keys/rotate'));
  if (json) printJson(rotated);
  else print(`Signing with the key ${plain(rotated.kid)}. Retired keys stay in the key set.`);
}
