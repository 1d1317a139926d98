import type { RequestInit, Response } from 'undici';
import { z } from 'zod';
import { Failure } from '../../failure.js';
import type { Outbound } from '../../http/outbound.js';
import { readJson } from '../replies.js';
import { isLoopbackHost } from './location.js';
import type { ImageLocation } from './location.js';

const REQUEST_MS = 300_000;
const REFUSED = [401, 403, 429];

const Token = z.object({ token: z.string().optional(), access_token: z.string().optional() });

/** Requests to one registry. It answers challenges anonymously, and uses credentials only when that is refused. */
export class RegistrySession {
  /** Once true, what was read is not known to be public. */
  usedCredentials = false;
  private authorization: string | undefined;
  private challenge = '';

  constructor(
    private readonly location: ImageLocation,
    private readonly outbound: Outbound,
  ) {}

  async request(method: string, repository: string, path: string, accept = '*/*'): Promise<Response> {
    const ask = async (): Promise<Response> => {
      const { authorization } = this;
      const headers = { accept, 'accept-encoding': 'identity', ...(authorization && { authorization }) };
      const response = await this.send(`${this.location.base}/v2/${repository}/${path}`, { method, headers });
      if (!response.ok) await response.body?.cancel();
      // Blobs redirect to other hosts, which have no say in where credentials go.
      if (!response.redirected) this.challenge = response.headers.get('www-authenticate') ?? this.challenge;
      return response;
    };
    let response = await ask();
    // A token lasts about a minute, so any request may meet a new challenge.
    if (response.status === 401 && (await this.authorize(repository))) response = await ask();
    if (REFUSED.includes(response.status) && this.location.credentials && !this.usedCredentials) {
      this.usedCredentials = true;
      if (await this.authorize(repository)) response = await ask();
    }
    return response;
  }

  private async authorize(repository: string): Promise<boolean> {
    const credentials = this.usedCredentials ? this.location.credentials : undefined;
    const basic = credentials && `Basic ${Buffer.from(credentials).toString('base64')}`;
    this.authorization = /^bearer\b/i.test(this.challenge) ? await this.fetchToken(repository, basic) : basic;
    return this.authorization !== undefined;
  }

  private async fetchToken(repository: string, basic: string | undefined): Promise<string | undefined> {
    const parameter = (name: string): string | undefined =>
      new RegExp(`\\b${name}="([^"]*)"`, 'i').exec(this.challenge)?.[1];
    const realm = URL.parse(parameter('realm') ?? '');
    const { host } = new URL(this.location.base);
    if (!realm) throw new Failure('bad_response', `${host} asks for a token and names no place to get one.`);
    if (basic && realm.protocol !== 'https:' && realm.host !== host && !isLoopbackHost(realm.host)) {
      throw new Failure('unauthorized', `${host} asks for credentials to be sent to ${realm.host} without TLS.`);
    }
    const service = parameter('service');
    if (service) realm.searchParams.set('service', service);
    realm.searchParams.set('scope', `repository:${repository}:pull`);
    const response = await this.send(realm.href, { headers: basic ? { authorization: basic } : {} });
    if (!response.ok) {
      await response.body?.cancel();
      if (response.status < 500) return undefined;
      throw new Failure('unreachable', `The token service ${realm.host} answered ${response.status}.`);
    }
    const { token, access_token } = await readJson(response, Token, `the token from ${realm.host}`);
    const granted = token ?? access_token ?? '';
    if (!/^[\x21-\x7e]+$/.test(granted)) throw new Failure('bad_response', `${realm.host} sent no usable token.`);
    return `Bearer ${granted}`;
  }

  private send(url: string, init: RequestInit): Promise<Response> {
    const timed = { ...init, signal: AbortSignal.timeout(REQUEST_MS) };
    this.outbound.require('oci');
    return this.location.userNamed
      ? this.outbound.fetchUntrusted(url, timed)
      : this.outbound.fetchSource('oci', url, timed);
  }
}
