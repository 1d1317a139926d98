import { CratesClient } from '../../../infra/registries/crates/client.js';
import { pickVersion } from '../../../infra/registries/crates/versions.js';
import type { Lookout } from '../lookout.js';

export const lookout: Lookout = {
  source: () => 'crates',
  async look({ name, version }, etag, { settings, outbound }) {
    const found = await new CratesClient(settings, outbound).changes(name, etag);
    if (!found) return null;
    const crate = pickVersion(found.versions, version);
    return {
      fingerprint: crate ? `${crate.vers} ${crate.cksum}${crate.yanked ? ' yanked' : ''}` : 'removed',
      etag: found.etag,
      resolved: crate && { version: crate.vers, deprecated: Boolean(crate.yanked) },
      versions: found.versions.map(({ vers }) => vers),
    };
  },
};
