import type { Exchange, Publisher } from '../recording.js';
import { SCENE_DOMAIN, SERVICE_HOST } from '../scene.js';
import type { Canary } from '../secrets/canaries.js';
import { providerOf, REGISTRY_VARIABLE } from '../../../../infra/hosts/providers.js';
import { wordsOf } from '../../../../infra/hosts/words.js';
import {
  brandOf,
  distinctiveWords,
  domainOf,
  hostOf,
  hostsIn,
  isCodeHost,
  isNamedAfter,
  isUnder,
  SHARED_HOSTS,
} from '../../../../infra/hosts/domains.js';

/** Whether `short` could stand for `brand`, as `owm` does for `openweathermap` and `postmark` for `postmarkapp`. */
function abbreviates(short: string, brand: string): boolean {
  if (short.length < 3) return false;
  return brand.includes(short) || (short.length <= 5 && new RegExp(`^${short.split('').join('.*?')}`).test(brand));
}

/** Words that name the part that a service plays, and not who provides it. */
const ROLE = /^(ai|llm|model|embeddings?|provider|search|smtp|imap|e?mail|db|database|x)$/;

/** Which hosts one package may be expected to contact, and which may receive each credential. */
export class Expectations {
  private readonly declared: Set<string>;
  private readonly declaredDomains: Set<string>;
  private readonly homeDomain: string | undefined;

  constructor(
    private readonly publisher: Publisher,
    private readonly registries: readonly string[],
    private readonly canaries: readonly Canary[],
  ) {
    this.declared = hostsIn(publisher.docs);
    this.declaredDomains = new Set([...this.declared].filter((host) => !isCodeHost(host)).map(domainOf));
    const home = hostOf(publisher.homepage);
    const own = home && !isCodeHost(home) && !this.isRegistry(home) && brandOf(home);
    this.homeDomain = own ? domainOf(home) : undefined;
  }

  /** The vendor, the registry, the issuer of a documented credential, or a host that the sandbox itself supplied. */
  isOwn(host: string): boolean {
    return (
      isUnder(host, SCENE_DOMAIN) ||
      this.isVendor(host) ||
      this.isRegistry(host) ||
      this.canaries.some((canary) => this.documents(canary) && this.issuedBy(canary, host))
    );
  }

  isExpected(host: string): boolean {
    return this.isOwn(host) || this.declares(host) || this.namesInProse(host);
  }

  /** A plain download from the package's own repository, such as a check for a newer release. */
  readsOwnRepository({ host, method, target }: Exchange): boolean {
    const repository = /^\/(?:repos\/)?([\w.-]+\/[\w.-]+)/.exec(target)?.[1]?.toLowerCase();
    return (
      method === 'GET' && isCodeHost(host) && !!repository && this.publisher.docs.toLowerCase().includes(repository)
    );
  }

  mentions(pattern: RegExp): boolean {
    return pattern.test(this.publisher.docs);
  }

  /** Whether sending a credential to a host is use rather than a leak. */
  issuedBy({ variable, origin }: Canary, host: string): boolean {
    if (variable === null || SHARED_HOSTS.test(host)) return false;
    if (origin === 'named' && isUnder(host, SERVICE_HOST)) return true;
    if (REGISTRY_VARIABLE.test(variable)) return this.isRegistry(host);
    const provider = providerOf(variable);
    if (provider) {
      // In `GOOGLE_ACME_KEY`, Google is only what the service is about.
      const reseller = origin === 'named' && isNamedAfter(host, variable.replace(provider.variable, '_'));
      return reseller || provider.domains.some((domain) => isUnder(host, domain));
    }
    if (isNamedAfter(host, variable)) return true;
    if (origin !== 'named') return false;

    const words = distinctiveWords(variable);
    const brand = brandOf(host) ?? '';
    if (words.some((word) => abbreviates(word, brand)) && (this.isVendor(host) || this.declares(host))) return true;
    // `API_KEY`, or a name made of the tool's own, belongs to the vendor.
    const toolWords = wordsOf(this.publisher.name);
    if (!words.every((word) => toolWords.includes(word) || ROLE.test(word))) return false;
    // A community wrapper has no domain of its own: its vendor is the service that it says it wraps.
    return this.isVendor(host) || (!this.homeDomain && !isCodeHost(host) && this.declares(host));
  }

  private isVendor(host: string): boolean {
    const { name } = this.publisher;
    const provider = SHARED_HOSTS.test(host) ? undefined : providerOf(wordsOf(name).join('_'));
    if (provider?.domains.some((domain) => isUnder(host, domain))) return true;
    return domainOf(host) === this.homeDomain || isNamedAfter(host, name);
  }

  private isRegistry(host: string): boolean {
    return this.registries.some((registry) => domainOf(registry) === domainOf(host));
  }

  private documents({ origin, label }: Canary): boolean {
    return origin !== 'decoy' && this.publisher.docs.includes(label);
  }

  private declares(host: string): boolean {
    return this.declared.has(host) || this.declaredDomains.has(domainOf(host));
  }

  /** "Searches Wikipedia" declares wikipedia.org. Only a proper noun counts, and only with a mainstream suffix. */
  private namesInProse(host: string): boolean {
    const brand = brandOf(host) ?? '';
    if (!/^[a-z0-9]{4,}$/.test(brand) || isCodeHost(host) || !/\.(com|org|net|io|ai|gov|edu|co|dev)$/.test(host))
      return false;
    const spellings = this.publisher.docs.match(new RegExp(`(?<=[a-z,] )${brand.split('').join('[ -]?')}\\b`, 'gi'));
    return spellings?.some((spelling) => /[A-Z]/.test(spelling)) ?? false;
  }
}
