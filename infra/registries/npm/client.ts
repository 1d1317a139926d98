import { LRUCache } from 'lru-cache';
import npa from 'npm-package-arg';
import getAuth from 'npm-registry-fetch/lib/auth.js';
import type { Response } from 'undici';
import type { Digest } from '../../../contracts/primitives.js';
import type { Settings } from '../../config/settings.js';
import { Failure } from '../../failure.js';
import type { Outbound } from '../../http/outbound.js';
import { digestOf } from '../../signing/digest.js';
import { parseJson, textOf } from '../replies.js';
import { askRegistry } from '../request.js';
import { DEFAULT_REGISTRY, npmOptions, registryOf, routeOf } from './options.js';
import type { NpmOptions } from './options.js';
import { Packument } from './packument.js';

export interface FetchedPackument {
  readonly packument: Packument;
  readonly etag: string | null;
  /** Of the reply, for registries that send no ETag. */
  readonly digest: Digest;
  /** From a scope's own registry, or reached with a credential. */
  readonly private: boolean;
}

type RequestHeaders = Record<string, string>;

const BYTES_PER_VERSION = 1200;

function withSlash(url: string): string {
  return url.replace(/\/*$/, '/');
}

/** Reads npm registries as the user's npm would. Every answer is fresh: what it remembers only makes requests conditional. */
export class NpmClient {
  private readonly known = new LRUCache<string, FetchedPackument>({
    maxSize: 24 << 20,
    sizeCalculation: ({ packument }) => BYTES_PER_VERSION * (Object.keys(packument.versions).length + 1),
  });

  constructor(
    private readonly options: NpmOptions,
    private readonly outbound: Outbound,
  ) {}

  registryOf(name: string): string {
    return registryOf(name, this.options);
  }

  async packument(name: string): Promise<FetchedPackument> {
    const known = this.known.get(name);
    const fetched = (await this.packumentIfChanged(name, known?.etag ?? null)) ?? known;
    if (!fetched) throw new Failure('bad_response', `The registry answered 304 for ${name}, unasked.`);
    return fetched;
  }

  /** A version's files never change, so the listing that was last read will do if it has this one. */
  async packumentWith(name: string, version: string): Promise<FetchedPackument> {
    const known = this.known.get(name);
    return known?.packument.versions[version] ? known : this.packument(name);
  }

  /** Null means not modified since `etag`. A package that the registry does not have is a `not_found` failure. */
  async packumentIfChanged(name: string, etag: string | null): Promise<FetchedPackument | null> {
    const what = `The npm package ${name}`;
    const url = this.registryOf(name) + npa.resolve(name, '*').escapedName;
    const { reply, credential } = await this.request(name, url, what, {
      accept: 'application/json',
      ...(etag && { 'if-none-match': etag }),
    });
    const body = await textOf(reply, what);
    if (reply.status === 304) return null;

    const digest = digestOf(body);
    const known = this.known.get(name);
    const packument = known?.digest === digest ? known.packument : parseJson(body, Packument, name);
    const ownRegistry = ![this.options.registry, DEFAULT_REGISTRY].map(withSlash).includes(this.registryOf(name));
    const fetched = {
      packument,
      digest,
      etag: reply.headers.get('etag'),
      private: ownRegistry || credential,
    };
    this.known.set(name, fetched);
    return fetched;
  }

  /** Where to get a file that a packument points to. Like npm, it asks a mirror for what is addressed to the default registry. */
  locate(name: string, address: string): string {
    const registry = this.registryOf(name);
    const url = URL.parse(address, registry);
    if (!url) throw new Failure('bad_response', `The registry gives ${name} a download address that is not a URL.`);
    return url.host === new URL(DEFAULT_REGISTRY).host ? registry + url.pathname.slice(1) : url.href;
  }

  /** Whether `url` is on the registry that the operator chose for `name`. Any other address is the package's say-so. */
  private serves(name: string, url: string): boolean {
    return URL.parse(url)?.origin === new URL(this.registryOf(name)).origin;
  }

  /** Whether `url` is on the default registry or on one that the operator configured. */
  isRegistry(url: string): boolean {
    const scoped = Object.entries(this.options).flatMap(([option, value]) =>
      option.endsWith(':registry') ? [String(value)] : [],
    );
    return [DEFAULT_REGISTRY, this.options.registry, ...scoped].some(
      (registry) => URL.parse(registry)?.host === URL.parse(url)?.host,
    );
  }

  /** Whether `url` is on a scope's own registry, or would be asked for with a credential. */
  isGuarded(url: string): boolean {
    if (!this.isRegistry(url)) return false;
    const { token, auth, cert } = getAuth(url, this.options);
    const usual = [DEFAULT_REGISTRY, this.options.registry].some((one) => new URL(one).host === new URL(url).host);
    return !usual || Boolean(token ?? auth ?? cert);
  }

  /** A file of the package `name`. Credentials go to its registry only, and other hosts pass the address guard. */
  async file(name: string, address: string, what: string, headers: RequestHeaders = {}): Promise<Response> {
    const url = this.locate(name, address);
    if (this.serves(name, url)) return (await this.request(name, url, what, headers)).reply;
    return askRegistry(this.outbound, { url, what, headers, route: null });
  }

  private async request(
    name: string,
    url: string,
    what: string,
    headers: RequestHeaders,
  ): Promise<{ reply: Response; credential: boolean }> {
    this.outbound.require('npm');
    const options = { ...this.options, registry: this.registryOf(name) };
    const { token, auth, cert, key } = getAuth(url, options);
    const credential = Boolean(token ?? auth ?? cert) || new URL(url).username !== '';
    const anonymous = { url, what, headers, route: routeOf(options) };
    // Being logged in to the public registry must not make every public package private.
    if (credential && options.registry === DEFAULT_REGISTRY) {
      try {
        return { reply: await askRegistry(this.outbound, anonymous), credential: false };
      } catch (error) {
        if (!(error instanceof Failure && ['not_found', 'unauthorized'].includes(error.code))) throw error;
      }
    }
    const authorization = token ? `Bearer ${token}` : auth && `Basic ${auth}`;
    const route = routeOf({ ...options, ...(cert && key && { cert, key }) });
    const request = { url, what, route, headers: { ...headers, ...(authorization && { authorization }) } };
    return { reply: await askRegistry(this.outbound, request), credential };
  }
}

const clients = new WeakMap<Outbound, NpmClient>();

/** The process's one client, so that what the watcher has just read is not downloaded again. */
export async function npmClient({
  settings,
  outbound,
}: {
  settings: Settings;
  outbound: Outbound;
}): Promise<NpmClient> {
  const options = await npmOptions(settings);
  const client = clients.get(outbound) ?? new NpmClient(options, outbound);
  clients.set(outbound, client);
  return client;
}
