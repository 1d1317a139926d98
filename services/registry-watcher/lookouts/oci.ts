import { ImageClient } from '../../../infra/registries/oci/client.js';
import { namesOwnRegistry } from '../../../infra/registries/oci/location.js';
import type { Lookout } from '../lookout.js';

export const lookout: Lookout = {
  source: ({ name }) => (namesOwnRegistry(name) ? null : 'oci'),
  async look({ name, version }, _etag, { settings, outbound }) {
    return { fingerprint: await new ImageClient(name, settings, outbound).digestOf(version ?? 'latest'), etag: null };
  },
};
