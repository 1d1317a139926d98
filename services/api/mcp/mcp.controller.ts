import { Controller } from '@nestjs/common';
import { Problem } from '../http/problem.js';
import { Route } from '../http/route.js';
import type { Input, RouteSpec } from '../http/route.js';

const MCP = {
  method: 'POST',
  path: '/mcp',
  summary: 'Stillsafe as an MCP server, over Streamable HTTP',
  access: 'read',
} satisfies RouteSpec;

const STREAM = {
  method: 'GET',
  path: '/mcp',
  summary: 'Tells an MCP client that there is no event stream to open',
  access: 'read',
  status: 405,
} satisfies RouteSpec;

@Controller()
export class McpController {
  @Route(MCP)
  async exchange({ request, response }: Input<typeof MCP>): Promise<unknown> {
    const { answerOverHttp } = await import('./over-http.js');
    return answerOverHttp(request, response);
  }

  @Route(STREAM)
  stream(): never {
    throw new Problem(405, 'This MCP server is stateless. Send it POST requests.', { allow: 'POST' });
  }
}
