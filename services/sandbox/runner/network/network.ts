import { readFileSync } from 'node:fs';
import type { Recorder } from '../recorder.js';
import { system } from '../system.js';
import type { Authority } from './authority.js';
import { Listener } from './listener.js';
import { CATCH_ALL_PORT, Resolver, RESOLVER_ADDRESS } from './resolver.js';

/** The C library ignores DNS answers on a machine whose only address is 127.0.0.1. */
const ROUTES = `link set lo up
address add 10.0.2.15/32 dev lo
route add local 0.0.0.0/0 dev lo
`;

/** Only the port is rewritten, so that the address still tells which name was meant. */
const REDIRECTS = `table ip observer {
  chain output {
    type nat hook output priority -100;
    ip daddr 127.0.0.0/8 return
    udp dport 53 dnat to ${RESOLVER_ADDRESS}
    meta l4proto tcp dnat to :${CATCH_ALL_PORT}
    meta l4proto udp dnat to :${CATCH_ALL_PORT}
  }
}
`;

/** Makes this process the whole internet of its network namespace. */
export async function impersonateInternet(recorder: Recorder, authority: Authority): Promise<Listener> {
  const routes = readFileSync('/proc/net/route', 'utf8').trim().split('\n').slice(1);
  if (routes.length > 0) throw new Error('The runner must start in a network namespace with no routes.');
  system('ip', ['-batch', '-'], ROUTES);
  system('nft', [REDIRECTS]);
  const resolver = new Resolver(recorder);
  const listener = new Listener(recorder, resolver, authority);
  await Promise.all([resolver.start(), listener.start()]);
  return listener;
}
