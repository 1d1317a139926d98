import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';

/** An Express app on a free loopback port. Express answers `If-None-Match` by itself. */
export class ExpressServer {
  /** `METHOD /path` of every request so far. */
  readonly requests: string[] = [];
  readonly app = express().use((request, _response, next) => {
    this.requests.push(`${request.method} ${request.url}`);
    // fetch adds `no-cache` to conditional requests, which real registries ignore and Express does not.
    delete request.headers['cache-control'];
    next();
  });
  private readonly server = createServer(this.app);

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  async close(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }
}
