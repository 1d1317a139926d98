import { readSettings } from '../../infra/config/settings.js';
import { openPlatform } from '../../infra/platform/platform.js';
import { newStore } from './stores.js';
import type { Bus } from './stores.js';

/** A real database and bus in the test's own process, for specs of one service or store. */
export async function newPlatform(bus: Bus, env: Record<string, string> = {}) {
  return openPlatform(readSettings({ STILLSAFE_SOURCES: 'none', ...(await newStore(bus)), ...env }));
}
