import { HubClient } from '../../../infra/registries/hf/client.js';
import type { Lookout } from '../lookout.js';

export const lookout: Lookout = {
  source: () => 'hf',
  async look({ name, version }, _etag, { settings, outbound }) {
    // The hub's ETag changes with the download count, so it would save nothing.
    const { sha, disabled, gated } = await new HubClient(settings, outbound).model(name, version);
    return {
      fingerprint: JSON.stringify({ sha, disabled, gated }),
      etag: null,
      resolved: { version: sha, deprecated: false },
    };
  },
};
