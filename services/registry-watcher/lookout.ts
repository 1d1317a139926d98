import type { Source } from '../../contracts/primitives.js';
import type { Target } from '../../contracts/target.js';
import type { Settings } from '../../infra/config/settings.js';
import type { Database } from '../../infra/database/database.js';
import type { Outbound } from '../../infra/http/outbound.js';
import type { Sealer } from '../../infra/signing/sealer.js';

export interface LookoutContext {
  readonly settings: Settings;
  readonly outbound: Outbound;
  readonly db: Database;
  readonly sealer: Sealer;
}

export interface Sighting {
  /** Changes whenever a new check could come out differently: the version, digest, deprecation or removal. */
  readonly fingerprint: string;
  /** Sent back on the next look, to make it conditional. */
  readonly etag: string | null;
  /** Published versions, oldest first, where the surface has them. They reveal releases between two looks. */
  readonly versions?: readonly string[];
}

/** What `lookouts/SURFACE.ts` exports as `lookout`: the cheapest way to learn whether a tool has changed. */
export interface Lookout {
  /** The source whose health a look reflects, if any. */
  source(target: Target): Source | null;
  /** Null means not modified. It throws a `Failure` when it cannot tell. */
  look(target: Target, etag: string | null, context: LookoutContext): Promise<Sighting | null>;
}
