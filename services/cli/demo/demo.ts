import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SERVICES } from '../../../contracts/primitives.js';
import { adminToken } from '../../../infra/config/admin-token.js';
import { readSettings } from '../../../infra/config/settings.js';
import { log } from '../../../infra/telemetry/log.js';
import { Runtime } from '../../runtime.js';
import { announceServer, signInLink } from '../connection/server-address.js';
import { print, styled } from '../terminal/output.js';
import { playIncident } from './incident.js';
import { setScene } from './scenery.js';
import type { Scenery } from './scenery.js';

export interface DemoOptions {
  readonly stay?: boolean;
}

async function perform(scenery: Scenery, stopped: Promise<unknown>, options: DemoOptions): Promise<void> {
  // The user's own database, brokers and tokens play no part.
  const { STILLSAFE_SANDBOX, STILLSAFE_PORT = '0' } = process.env;
  const settings = readSettings({ ...scenery.env, STILLSAFE_SANDBOX, STILLSAFE_PORT });
  const runtime = await Runtime.create(settings, SERVICES);
  try {
    const url = (await runtime.start()) ?? '';
    const client = await announceServer(settings, url, runtime.instance);
    const played = await Promise.race([playIncident(client, scenery).then(() => true), stopped.then(() => false)]);
    if (!played) return;
    if (!options.stay)
      return print('', 'That was a demo. `stillsafe demo --stay` keeps it up, to look at the dashboard.');
    const link = signInLink(settings, url, await adminToken(settings));
    print('', `The demo's dashboard: ${link}`, 'Press Ctrl+C to stop it and remove its folder.');
    await stopped;
  } finally {
    log.level = 'silent';
    await runtime.stop();
  }
}

export async function demo(options: DemoOptions): Promise<void> {
  print(
    styled('bold', 'Stillsafe demo'),
    'The package, its registry and its signing authority are made up, and run on this machine alone.',
    'The pipeline that judges them is the real one.',
  );
  // Every request is to this machine, and a proxy would take it elsewhere.
  process.env.no_proxy = process.env.npm_config_noproxy = '127.0.0.1';
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  const folder = await mkdtemp(join(tmpdir(), 'stillsafe-demo-'));
  try {
    const scenery = await setScene(folder);
    await perform(scenery, stopped, options).finally(() => scenery.registry.close());
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
