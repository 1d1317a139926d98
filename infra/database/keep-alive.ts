/**
 * A machine that vanishes closes no connection. By the systems' defaults, its locks would be held and its peers left
 * waiting for two hours. With these, each side gives up on a silent connection within half a minute.
 */
export const CLIENT_KEEP_ALIVE = { keepAlive: true, keepAliveInitialDelayMillis: 10_000 } as const;

export const SERVER_KEEP_ALIVE =
  'set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3';
