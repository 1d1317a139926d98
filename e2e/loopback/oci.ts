import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { eventually } from '../harness/eventually.js';
import { scratch } from '../harness/paths.js';
import { ExpressServer } from './express-server.js';
import { tarOfEntries } from './tar-entries.js';
import type { Entries } from './tar-entries.js';

const MANIFEST = 'application/vnd.oci.image.manifest.v1+json';
const INDEX = 'application/vnd.oci.image.index.v1+json';

export interface Image {
  /** From the base up. A buffer is pushed as it is. */
  layers: (Entries | Buffer)[];
  config?: Record<string, unknown>;
}

const digestOf = (bytes: Buffer) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** Debian's `docker-registry` on a free loopback port, and a client that pushes to it. */
export class DockerRegistry {
  private constructor(
    readonly host: string,
    readonly folder: string,
    readonly close: () => Promise<void>,
  ) {}

  static async start(): Promise<DockerRegistry> {
    const folder = scratch('registry');
    const config = {
      version: '0.1',
      storage: { filesystem: { rootdirectory: folder } },
      http: { addr: '127.0.0.1:0' },
    };
    writeFileSync(join(folder, 'config.yml'), JSON.stringify(config));
    const child = spawn('docker-registry', ['serve', join(folder, 'config.yml')], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let log = '';
    child.stderr.on('data', (chunk) => (log = (log + chunk).slice(0, 10_000)));
    const host = await eventually(() => /listening on ([\d.:]+)/.exec(log)?.[1] ?? null);
    return new DockerRegistry(host, folder, async () => {
      child.kill();
      await once(child, 'exit');
      rmSync(folder, { recursive: true });
    });
  }

  get url(): string {
    return `http://${this.host}`;
  }

  async pushBlob(name: string, bytes: Buffer, mediaType: string) {
    const started = await fetch(`${this.url}/v2/${name}/blobs/uploads/`, { method: 'POST' });
    await this.put(`${started.headers.get('location')}&digest=${digestOf(bytes)}`, bytes, 'application/octet-stream');
    return { mediaType, digest: digestOf(bytes), size: bytes.length };
  }

  /** With no tag, it is pushed by its digest. */
  async pushManifest(name: string, tag: string | null, fields: object) {
    const mediaType = 'manifests' in fields ? INDEX : MANIFEST;
    const bytes = Buffer.from(JSON.stringify({ schemaVersion: 2, mediaType, ...fields }));
    await this.put(`${this.url}/v2/${name}/manifests/${tag ?? digestOf(bytes)}`, bytes, mediaType);
    return { mediaType, digest: digestOf(bytes), size: bytes.length };
  }

  async push(name: string, tag: string | null, image: Image) {
    const layers = [];
    for (const layer of image.layers) {
      const bytes = Buffer.isBuffer(layer) ? layer : gzipSync(tarOfEntries(layer));
      layers.push(await this.pushBlob(name, bytes, 'application/vnd.oci.image.layer.v1.tar+gzip'));
    }
    return {
      ...(await this.pushManifest(name, tag, { config: await this.pushConfig(name, image.config), layers })),
      layers,
    };
  }

  pushConfig(name: string, config: Image['config'] = {}) {
    const document = { architecture: 'amd64', os: 'linux', config: { User: 'app', ...config } };
    return this.pushBlob(name, Buffer.from(JSON.stringify(document)), 'application/vnd.oci.image.config.v1+json');
  }

  /** Where the registry keeps a blob, for a test to tamper with. */
  blobFile(digest: string): string {
    const hex = digest.replace('sha256:', '');
    return join(this.folder, 'docker/registry/v2/blobs/sha256', hex.slice(0, 2), hex, 'data');
  }

  private async put(url: string, body: Buffer, type: string) {
    const response = await fetch(url, { method: 'PUT', body, headers: { 'content-type': type } });
    if (response.status !== 201) throw new Error(`The push got ${response.status}: ${await response.text()}`);
  }
}

/** Token authentication in front of a registry, as on Docker Hub. Names under `private/` need `credentials`. */
export class TokenGate extends ExpressServer {
  readonly credentials = 'puller:loopback-password';

  constructor(registry: DockerRegistry) {
    super();
    this.app.get('/token', ({ query, headers }, response) => {
      const scope = query.scope as string;
      const signedIn = headers.authorization === `Basic ${Buffer.from(this.credentials).toString('base64')}`;
      const granted = query.service === 'gate' && (signedIn || !scope.includes(':private/'));
      response.json({ access_token: granted ? scope : 'nothing' });
    });
    this.app.use('/v2', ({ path, headers }, response) => {
      const name = /^\/(.+)\/(manifests|blobs|referrers)\//.exec(path)?.[1];
      if (headers.authorization === `Bearer repository:${name}:pull`)
        return response.redirect(307, `${registry.url}/v2${path}`);
      response.set('www-authenticate', `Bearer realm="${this.url}/token",service="gate"`).sendStatus(401);
    });
  }
}
