import { McpRegistry } from '../../../infra/registries/mcp-registry/client.js';
import { digestOfJson } from '../../../infra/signing/digest.js';
import type { Lookout } from '../lookout.js';

/** Looks at the listing alone: each of its packages and remotes is watched in its own right. */
export const lookout: Lookout = {
  source: () => 'mcp-registry',
  async look({ name, version }, _etag, { settings, outbound }) {
    const listing = await new McpRegistry(settings, outbound).listing(name, version);
    return { fingerprint: digestOfJson(listing), etag: null };
  },
};
