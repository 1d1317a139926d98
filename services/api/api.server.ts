import type { AddressInfo } from 'node:net';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { EventStore } from '../../infra/eventing/store/event-store.js';
import type { Platform } from '../../infra/platform/platform.js';
import { NEST_OPTIONS, rootModule, serviceOf } from '../../infra/platform/service.js';
import type { Service } from '../../infra/platform/service.js';
import { ApiModule } from './api.module.js';
import { ProblemFilter } from './http/problem.js';
import { securityHeaders } from './http/security-headers.js';
import { Host } from './system/host.js';

const MAX_BODY = '1mb';

/**
 * With Node's 5 s, a process that is busy for that long closes a connection on which the next request is waiting. This
 * also outlasts the minute for which load balancers reuse one.
 */
const KEEP_ALIVE_MS = 75_000;

export interface ApiService extends Service {
  /** Starts answering requests, and returns the address at which this machine reaches them. */
  listen(host: string, port: number): Promise<string>;
}

/** The api is a microservice like the others, with an HTTP server on the same module. */
export async function createApi(platform: Platform, host: Host): Promise<ApiService> {
  const events = new EventStore('api', platform.db, platform.log);
  const root = rootModule(platform, events, ApiModule, [{ provide: Host, useValue: host }]);
  const app = await NestFactory.create<NestExpressApplication>(root, new ExpressAdapter(), {
    ...NEST_OPTIONS,
    bodyParser: false,
    forceCloseConnections: true,
  });
  app.getHttpServer().keepAliveTimeout = KEEP_ALIVE_MS;
  app.set('trust proxy', platform.settings.STILLSAFE_PROXY_HOPS);
  app.use(securityHeaders(platform.settings));
  app.useBodyParser('json', { limit: MAX_BODY });
  app.useGlobalFilters(new ProblemFilter());
  const service = await serviceOf(platform, events, (strategy) =>
    app.connectMicroservice({ strategy }, { deferInitialization: true }),
  );
  await app.init();
  return {
    ...service,
    stop: () => app.close(),
    listen: async (hostname, port) => {
      await app.listen(port, hostname).catch((error: NodeJS.ErrnoException) => {
        throw new Error(
          `Could not listen on ${hostname}:${port} (${error.code}). Set STILLSAFE_PORT or STILLSAFE_HOST.`,
        );
      });
      const { address, family, port: bound } = app.getHttpServer().address() as AddressInfo;
      if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${bound}`;
      return `http://${family === 'IPv6' ? `[${address}]` : address}:${bound}`;
    },
  };
}
