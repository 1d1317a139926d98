import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { needs, program } from '../../../e2e/harness/needs.js';
import { DockerRegistry, TokenGate } from '../../../e2e/loopback/oci.js';
import { readSettings } from '../../config/settings.js';
import { Outbound } from '../../http/outbound.js';
import { ImageClient } from './client.js';

needs(program('docker-registry'))('ImageClient', () => {
  let registry: DockerRegistry;
  let gate: TokenGate;
  beforeAll(async () => {
    registry = await DockerRegistry.start();
    gate = await new TokenGate(registry).start();
    for (const name of ['open/app', 'private/app']) await registry.push(name, 'v1', { layers: [] });
  });
  afterAll(() => Promise.all([gate.close(), registry.close()]));

  async function isPrivate(name: string, env: Record<string, string>) {
    const settings = readSettings({ STILLSAFE_SOURCES: 'oci', STILLSAFE_OCI_URL: gate.url, ...env });
    const outbound = new Outbound(settings);
    const client = new ImageClient(name, settings, outbound);
    await client.manifest('v1').finally(() => outbound.close());
    return client.isPrivate;
  }

  it('uses credentials only for an image that needs them, which makes it private', async () => {
    const env = { STILLSAFE_OCI_AUTH: gate.credentials };
    expect([await isPrivate('open/app', env), await isPrivate('private/app', env)]).toEqual([false, true]);
    await expect(isPrivate('private/app', { STILLSAFE_OCI_AUTH: 'puller:wrong' })).rejects.toMatchObject({
      code: 'unauthorized',
    });
  });

  it('reaches a loopback registry that the target names only when it is allowed', async () => {
    const name = `${registry.host}/open/app`;
    await expect(isPrivate(name, {})).rejects.toMatchObject({ code: 'forbidden_address' });
    expect(await isPrivate(name, { STILLSAFE_ALLOW_HOSTS: registry.host })).toBe(true);
    const off = { STILLSAFE_ALLOW_HOSTS: registry.host, STILLSAFE_SOURCES: 'none' };
    await expect(isPrivate(name, off)).rejects.toMatchObject({ code: 'source_off' });
  });
});
