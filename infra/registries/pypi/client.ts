import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { PackageURL, UrlConverter } from '@socketregistry/packageurl-js';
import { LRUCache } from 'lru-cache';
import type { Response } from 'undici';
import type { Digest } from '../../../contracts/primitives.js';
import type { Settings } from '../../config/settings.js';
import { Failure, messageOf } from '../../failure.js';
import type { Route } from '../../http/dispatchers.js';
import type { Outbound } from '../../http/outbound.js';
import { digestOf } from '../../signing/digest.js';
import { textOf } from '../replies.js';
import { askRegistry } from '../request.js';
import { netrcLogin, readPipConfig } from './pip-config.js';
import type { PipConfig } from './pip-config.js';
import { inOrder, parseProject } from './project.js';
import type { Project } from './project.js';
import { findPython } from './python.js';

export interface FetchedProject {
  readonly project: Project;
  readonly etag: string | null;
  /** Of the reply, for indexes that send no ETag. */
  readonly digest: Digest;
  /** The index's serial number for the project's last change, if it has one. */
  readonly serial: number | null;
  /** From an extra index, or reached with a credential. */
  readonly private: boolean;
}

interface Index {
  /** Ends in a slash, and holds no credential. */
  readonly simple: string;
  /** What the JSON and integrity APIs hang off. */
  readonly base: string;
  readonly login: string | undefined;
  readonly private: boolean;
}

const ACCEPT = 'application/vnd.pypi.simple.v1+json, application/json;q=0.5, text/html;q=0.1';
const SIMPLE_SUFFIX = /\/\+?simple\/?$/;
const BYTES_PER_FILE = 700;

/** The public index, which the package-URL library knows even on a machine without pip. */
export const DEFAULT_INDEX = new URL(
  '/simple/',
  UrlConverter.toRepositoryUrl(PackageURL.fromString('pkg:pypi/pip'))?.url,
).href;

const isMissing = (error: unknown): boolean => error instanceof Failure && error.code === 'not_found';

function indexAt(address: string, extra: boolean, env: NodeJS.ProcessEnv): Index {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Failure('unsupported', 'A Python package index must be an http or https URL. Check pip’s index-url.');
  const simple = url.origin + url.pathname.replace(/\/*$/, '/');
  // A netrc entry for the public index is for uploads: nothing there is private.
  const open = simple === DEFAULT_INDEX;
  const login = url.username
    ? `${unescape(url.username)}:${unescape(url.password)}`
    : open
      ? undefined
      : netrcLogin(env, url.hostname);
  return {
    simple,
    base: simple.replace(SIMPLE_SUFFIX, '').replace(/\/$/, ''),
    login,
    private: !open && (extra || login !== undefined),
  };
}

function readPem(path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, 'utf8');
  } catch (error) {
    throw new Failure('unsupported', `A certificate in pip's configuration cannot be read: ${messageOf(error)}.`);
  }
}

/** Reads Python package indexes as the user's pip would. Every answer is fresh: what it remembers only makes requests conditional. */
export class PypiClient {
  private readonly main: Index;
  private readonly extras: Index[];
  private readonly config: PipConfig;
  private readonly route: Route;
  private readonly known = new LRUCache<string, FetchedProject>({
    maxSize: 12 << 20,
    sizeCalculation: ({ project }) => BYTES_PER_FILE * (project.files.length + 1),
  });

  /** `url` replaces pip's index-url. It may be the simple API's address or the one above it. */
  constructor(
    pip: PipConfig,
    url: string | undefined,
    private readonly outbound: Outbound,
    env: NodeJS.ProcessEnv = process.env,
  ) {
    const indexUrl = url
      ? `${url.replace(SIMPLE_SUFFIX, '')}${SIMPLE_SUFFIX.exec(url)?.[0] ?? '/simple/'}`
      : (pip['index-url'] ?? DEFAULT_INDEX);
    this.config = { ...pip, 'index-url': indexUrl };
    this.main = indexAt(indexUrl, false, env);
    this.extras = (pip['extra-index-url']?.split(/\s+/) ?? []).map((extra) => indexAt(extra, true, env));
    const identity = readPem(pip['client-cert']);
    this.route = { proxy: pip.proxy, tls: { ca: readPem(pip.cert), cert: identity, key: identity } };
  }

  /** The main index's address above its simple API. */
  get base(): string {
    return this.main.base;
  }

  /** Whether `url` is on the public index or on one that the operator configured. */
  isIndex(url: string): boolean {
    const indexes = [DEFAULT_INDEX, ...[this.main, ...this.extras].map(({ simple }) => simple)];
    return indexes.some((index) => new URL(index).host === URL.parse(url)?.host);
  }

  /** The variables that send pip to the same indexes. They may hold credentials. */
  pipEnvironment(): Record<string, string> {
    const names = ['index-url', 'extra-index-url', 'proxy', 'cert', 'client-cert', 'trusted-host'];
    return Object.fromEntries(
      names.flatMap((name) =>
        this.config[name] ? [[`PIP_${name.toUpperCase().replaceAll('-', '_')}`, this.config[name]]] : [],
      ),
    );
  }

  /** Like pip, it pools the files of every index that has the project. `name` is normalised. */
  async project(name: string): Promise<FetchedProject> {
    const answers = await Promise.allSettled([this.main, ...this.extras].map((index) => this.freshFrom(index, name)));
    const errors = answers.flatMap((answer) => (answer.status === 'rejected' ? [answer.reason as unknown] : []));
    const found = answers.flatMap((answer) => (answer.status === 'fulfilled' ? [answer.value] : []));
    const [first] = found;
    if (!first || !errors.every(isMissing)) throw errors.find((error) => !isMissing(error)) ?? errors[0];
    if (this.extras.length === 0) return first;
    const project = { ...first.project, files: inOrder(found.flatMap((one) => one.project.files)) };
    const digest = digestOf(found.map((one) => one.digest).join());
    return { ...first, project, digest, etag: digest, private: found.every((one) => one.private) };
  }

  /** Null means not modified since `etag`. A project that no index has is a `not_found` failure. */
  async projectIfChanged(name: string, etag: string | null): Promise<FetchedProject | null> {
    if (this.extras.length === 0) return this.from(this.main, name, etag);
    const pooled = await this.project(name);
    return pooled.etag === etag ? null : pooled;
  }

  /** One version from the JSON API, whose project page need not list older ones. */
  async release(name: string, version: string): Promise<Project | null> {
    const url = `${this.base}/pypi/${name}/${encodeURIComponent(version)}/json`;
    try {
      return parseProject(name, await textOf(await this.file(url, name), name), url);
    } catch (error) {
      if (error instanceof Failure && error.code !== 'unreachable') return null;
      throw error;
    }
  }

  /** An address that an index gave. The index chooses it, not the publisher, and gets its own credential only. */
  async file(url: string, what: string, headers: Record<string, string> = {}): Promise<Response> {
    this.outbound.require('pypi');
    const { origin, host, hostname } = new URL(url);
    const indexes = [this.main, ...this.extras];
    const { login } =
      indexes.find(({ simple }) => url.startsWith(simple)) ??
      indexes.find((index) => index.login && index.simple.startsWith(`${origin}/`)) ??
      {};
    const authorization = login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` };
    const rejectUnauthorized = !this.config['trusted-host']
      ?.split(/\s+/)
      .some((trusted) => trusted === host || trusted === hostname);
    const route = { ...this.route, tls: { ...this.route.tls, rejectUnauthorized } };
    return askRegistry(this.outbound, { url, what, route, headers: { ...headers, ...authorization } });
  }

  private async freshFrom(index: Index, name: string): Promise<FetchedProject> {
    const known = this.known.get(index.simple + name);
    const fetched = (await this.from(index, name, known?.etag ?? null)) ?? known;
    if (!fetched) throw new Failure('bad_response', `The index answered 304 for ${name}, unasked.`);
    return fetched;
  }

  private async from(index: Index, name: string, etag: string | null): Promise<FetchedProject | null> {
    const what = `The PyPI project ${name}`;
    const headers = { accept: ACCEPT, ...(etag && { 'if-none-match': etag }) };
    const reply = await this.file(`${index.simple}${name}/`, what, headers).catch(async (error: unknown) => {
      if (!isMissing(error)) throw error;
      return this.file(`${index.base}/pypi/${name}/json`, what, headers).catch(() => Promise.reject(error));
    });
    const body = await textOf(reply, what);
    if (reply.status === 304) return null;
    const serial = Number(reply.headers.get('x-pypi-last-serial')) || null;
    const digest = digestOf(body);
    const known = this.known.get(index.simple + name);
    const fetched = {
      project: known?.digest === digest ? known.project : parseProject(name, body, reply.url),
      digest,
      etag: reply.headers.get('etag'),
      serial,
      private: index.private,
    };
    this.known.set(index.simple + name, fetched);
    return fetched;
  }
}

const clients = new WeakMap<Outbound, PypiClient>();

/** The process's one client, so that what the watcher has just read is not downloaded again. */
export async function pypiClient({
  settings,
  outbound,
}: {
  settings: Settings;
  outbound: Outbound;
}): Promise<PypiClient> {
  const python = await findPython();
  const client =
    clients.get(outbound) ??
    new PypiClient(readPipConfig(process.env, python?.prefix), settings.STILLSAFE_PYPI_URL, outbound);
  clients.set(outbound, client);
  return client;
}
