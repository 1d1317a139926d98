import { adminToken } from '../../../infra/config/admin-token.js';
import { DataFolder } from '../../../infra/config/data-folder.js';
import type { Settings } from '../../../infra/config/settings.js';
import { signInCode } from '../../../infra/config/sign-in-code.js';
import { ApiClient } from './api-client.js';

const FILE = 'server.json';

interface Address {
  readonly url: string;
  readonly instance: string;
  readonly token: string;
}

/** Lets commands on this machine find the server that holds the data folder. */
export async function announceServer(settings: Settings, url: string, instance: string): Promise<ApiClient> {
  const address: Address = { url, instance, token: await adminToken(settings) };
  new DataFolder(settings.STILLSAFE_DATA_DIR).write(FILE, JSON.stringify(address));
  return new ApiClient(url, address.token);
}

/** The server at `STILLSAFE_URL`, or the one that holds the data folder. */
export async function findServer(settings: Settings): Promise<ApiClient | undefined> {
  if (settings.STILLSAFE_URL) return new ApiClient(settings.STILLSAFE_URL, settings.STILLSAFE_TOKEN);
  const announced = new DataFolder(settings.STILLSAFE_DATA_DIR).read(FILE);
  if (!announced) return undefined;
  const { url, instance, token } = JSON.parse(announced) as Address;
  // A killed server leaves its address behind, and whatever has its port now must not be given the token.
  const health = await new ApiClient(url, undefined).get<Partial<Address>>('/healthz').catch(() => undefined);
  return health?.instance === instance ? new ApiClient(url, settings.STILLSAFE_TOKEN ?? token) : undefined;
}

export function signInLink(settings: Settings, url: string, token: string): string {
  return `${settings.STILLSAFE_PUBLIC_URL ?? url}/sign-in?code=${signInCode(token)}`;
}
