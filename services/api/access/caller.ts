/** Each includes those before it. */
export const SCOPES = ['read', 'write', 'admin'] as const;
export type Scope = (typeof SCOPES)[number];

export const DEFAULT_TEAM = 'default';

/** Who is making a request. */
export interface Caller {
  /** The name that events record as their `actor`. */
  readonly actor: string;
  /** Null for a reader with no token, whom `STILLSAFE_PUBLIC` let in. */
  readonly scope: Scope | null;
  /** Watchlists, channels, alerts, waivers and private tools belong to a team. Null with no token. */
  readonly team: string | null;
}
