import { Controller } from '@nestjs/common';
import type { JSONWebKeySet } from 'jose';
import { z } from 'zod';
import { Database } from '../../../infra/database/database.js';
import { Signer } from '../../../infra/signing/signer.js';
import { openApiDocument } from '../http/openapi.js';
import { Problem } from '../http/problem.js';
import { declaredRoutes, Route } from '../http/route.js';
import { Host } from './host.js';

const Health = z.object({ status: z.literal('ok'), instance: z.string() });
type Health = z.infer<typeof Health>;

@Controller()
export class SystemController {
  private document: object | undefined;

  constructor(
    private readonly host: Host,
    private readonly db: Database,
    private readonly signer: Signer,
  ) {}

  @Route({ method: 'GET', path: '/healthz', summary: 'Alive', access: 'open', response: Health })
  alive(): Health {
    return { status: 'ok', instance: this.host.instance };
  }

  @Route({ method: 'GET', path: '/readyz', summary: 'Ready for work', access: 'open', response: Health })
  async ready(): Promise<Health> {
    if (!this.host.ready()) throw new Problem(503, 'The server is starting or stopping.');
    await this.db.run('select 1').catch(() => {
      throw new Problem(503, 'The database does not answer.');
    });
    return this.alive();
  }

  @Route({
    method: 'GET',
    path: '/.well-known/jwks.json',
    summary: 'Every public key, retired ones too',
    access: 'open',
  })
  keys(): Promise<JSONWebKeySet> {
    return this.signer.jwks();
  }

  @Route({ method: 'GET', path: '/openapi.json', summary: 'This document', access: 'open' })
  openApi(): object {
    return (this.document ??= openApiDocument(declaredRoutes()));
  }

  @Route({ method: 'POST', path: '/v1/rebuild', summary: "Replay this process's projections", access: 'admin' })
  async rebuild(): Promise<{ replayed: Record<string, number> }> {
    return { replayed: await this.host.rebuild() };
  }
}
