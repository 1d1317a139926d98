import { lookup } from 'node:dns/promises';
import ipaddr from 'ipaddr.js';
import { Failure } from '../failure.js';

export type Resolver = (host: string) => Promise<string[]>;

const systemResolver: Resolver = async (host) => (await lookup(host, { all: true })).map(({ address }) => address);

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  // Only 2000::/3 is routed: the rest of IPv6 includes forms that wrap an IPv4 address.
  if (parsed instanceof ipaddr.IPv6 && !parsed.match(ipaddr.IPv6.parseCIDR('2000::/3'))) return false;
  return parsed.range() === 'unicast';
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}

/** Keeps user-supplied URLs away from loopback and private addresses. */
export class AddressGuard {
  /** `allowed` holds names, addresses, `host:port` pairs and CIDR ranges. */
  constructor(
    private readonly allowed: readonly string[],
    private readonly resolve: Resolver = systemResolver,
  ) {}

  /** The addresses to connect to. Use these rather than the name, which could resolve differently the next time. */
  async addressesOf(hostname: string, port: string): Promise<string[]> {
    const host = withoutBrackets(hostname);
    const addresses = ipaddr.isValid(host) ? [host] : await this.resolve(host);
    const forbidden = addresses.find((address) => !isPublicAddress(address) && !this.allows(host, address, port));
    if (forbidden === undefined) return addresses;
    throw new Failure(
      'forbidden_address',
      `${host} is a loopback or private address. Add it to STILLSAFE_ALLOW_HOSTS if Stillsafe should reach it.`,
    );
  }

  private allows(host: string, address: string, port: string): boolean {
    const parsed = ipaddr.process(address);
    return this.allowed.some((entry) => {
      if (ipaddr.isValidCIDR(entry)) {
        const range = ipaddr.parseCIDR(entry);
        return range[0].kind() === parsed.kind() && parsed.match(range);
      }
      return [host, address].some((name) =>
        [name, `[${name}]`].some((form) => entry === form || entry === `${form}:${port}`),
      );
    });
  }
}
