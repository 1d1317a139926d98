import { Controller } from '@nestjs/common';
import { z } from 'zod';
import { CheckRequest, CheckStatus } from '../../../contracts/http/checks.js';
import { parseTarget } from '../../../infra/targets/parse-target.js';
import { Route } from '../http/route.js';
import type { Input, RouteSpec } from '../http/route.js';
import { Tools } from '../tools/tools.js';
import { Checks } from './checks.js';

const START = {
  method: 'POST',
  path: '/v1/checks',
  summary: 'Start a check',
  access: 'write',
  body: CheckRequest,
  status: 202,
  response: CheckStatus,
} satisfies RouteSpec;

const STATUS = {
  method: 'GET',
  path: '/v1/checks/{id}',
  summary: "A check's progress, and its verdict once there is one",
  access: 'read',
  params: z.object({ id: z.uuid() }),
  response: CheckStatus,
} satisfies RouteSpec;

@Controller()
export class ChecksController {
  constructor(
    private readonly checks: Checks,
    private readonly tools: Tools,
  ) {}

  @Route(START)
  async start({ body, caller, response }: Input<typeof START>): Promise<CheckStatus> {
    const target = parseTarget(body.target);
    if (body.since) await this.tools.find(target.tool, caller, { version: body.since });
    const id = await this.checks.request(target, caller, body);
    response.location(`/v1/checks/${id}`);
    return this.checks.status(id, caller);
  }

  @Route(STATUS)
  status({ params, caller }: Input<typeof STATUS>): Promise<CheckStatus> {
    return this.checks.status(params.id, caller);
  }
}
