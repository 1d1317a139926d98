import { isIP } from 'node:net';
import { Agent, buildConnector, EnvHttpProxyAgent, fetch } from 'undici';
import type { Dispatcher, RequestInit, Response } from 'undici';
import { getStreamAsBuffer, MaxBufferError } from 'get-stream';
import type { Source } from '../../contracts/primitives.js';
import type { Settings } from '../config/settings.js';
import { Failure, messageOf } from '../failure.js';
import { AddressGuard } from './address-guard.js';

/** The longest wait for headers, or between two parts of a body. */
const TIMEOUTS = { headersTimeout: 30_000, bodyTimeout: 30_000 };

/** Checks every connection as it is made, which covers redirects and names that change their answer. */
function guardedAgent(guard: AddressGuard): Agent {
  return new Agent({
    ...TIMEOUTS,
    connect: (options, done) => {
      const port = options.port || (options.protocol === 'https:' ? '443' : '80');
      guard.addressesOf(options.hostname, port).then(
        (addresses) => {
          const all = addresses.map((address) => ({ address, family: isIP(address) }));
          buildConnector({ autoSelectFamily: true, lookup: (_host, _options, found) => found(null, all) })(
            options,
            done,
          );
        },
        (error: Error) => done(error, null),
      );
    },
  });
}

/** The way out to the network. Its failures name a host and never a whole URL, which may hold a secret. */
export class Outbound {
  readonly guard: AddressGuard;
  private readonly trusted: Dispatcher;
  private readonly guarded: Dispatcher;

  constructor(private readonly settings: Settings) {
    this.guard = new AddressGuard(settings.STILLSAFE_ALLOW_HOSTS);
    this.trusted = new EnvHttpProxyAgent(TIMEOUTS);
    this.guarded = guardedAgent(this.guard);
  }

  enabled(source: Source): boolean {
    return this.settings.STILLSAFE_SOURCES.includes(source);
  }

  /** For libraries that make their own requests: call this first. */
  require(source: Source): void {
    if (!this.enabled(source)) throw new Failure('source_off', `STILLSAFE_SOURCES does not include ${source}.`);
  }

  /** A request to an address that the operator configured, or that an ecosystem's client defaults to. */
  async fetchSource(source: Source, url: string | URL, init?: RequestInit): Promise<Response> {
    this.require(source);
    return send(this.trusted, new URL(url), init);
  }

  /** A request to an address that a user or a scanned tool supplied. */
  async fetchUntrusted(url: string | URL, init?: RequestInit): Promise<Response> {
    return send(this.guarded, new URL(url), init);
  }

  async close(): Promise<void> {
    await Promise.all([this.trusted.destroy(), this.guarded.destroy()]);
  }
}

async function send(dispatcher: Dispatcher, url: URL, init: RequestInit = {}): Promise<Response> {
  if (!/^https?:$/.test(url.protocol)) throw new Failure('invalid_target', `${url.protocol} is not http or https.`);
  const headers = new Headers(init.headers as ConstructorParameters<typeof Headers>[0]);
  if (!headers.has('user-agent')) headers.set('user-agent', 'stillsafe');
  if (url.username || url.password) {
    const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    headers.set('authorization', `Basic ${Buffer.from(credentials).toString('base64')}`);
    url.username = url.password = '';
  }
  try {
    return await fetch(url, { ...init, headers: [...headers], dispatcher });
  } catch (error) {
    const cause = (error instanceof Error && error.cause) || error;
    if (cause instanceof Failure) throw cause;
    const reason = messageOf(cause) || (cause as NodeJS.ErrnoException).code;
    throw new Failure('unreachable', `Could not reach ${url.host}: ${reason}.`);
  }
}

/** A response's body, refused as soon as it passes `maxBytes`. */
export async function readBody(response: Response, maxBytes: number): Promise<Buffer> {
  const { host } = new URL(response.url);
  try {
    return response.body ? await getStreamAsBuffer(response.body, { maxBuffer: maxBytes }) : Buffer.alloc(0);
  } catch (error) {
    throw error instanceof MaxBufferError
      ? new Failure('too_large', `The reply from ${host} is over the limit of ${maxBytes} bytes.`)
      : new Failure('unreachable', `The reply from ${host} was cut off: ${messageOf(error)}.`);
  }
}
