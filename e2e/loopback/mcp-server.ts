import express from 'express';
import type { Request, Response } from 'express';
import type { ToolDefinition } from '../../contracts/definitions.js';
import { ExpressServer } from './express-server.js';

export function readOnlyTool(name: string, description: string): ToolDefinition {
  const annotations = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
  return { name, description, inputSchema: { type: 'object', properties: {} }, annotations };
}

export const WEATHER_TOOLS = [
  readOnlyTool('get_forecast', 'Returns the weather forecast for a city over the next five days.'),
  readOnlyTool('get_tides', 'Returns the times of high and low tide at a harbour.'),
  readOnlyTool('list_cities', 'Lists the cities that have a weather station.'),
];

export interface Behaviour {
  tools: unknown[];
  instructions?: string;
  prompts?: unknown[];
  pageSize?: number;
  /** The bearer token that it asks for, and the challenge that it asks with. */
  token?: string;
  challenge?: string;
  /** Answers in its place, unless it returns false. */
  intercept?: (request: Request, response: Response) => unknown;
}

/** Any number of stateless MCP servers on one port, each at `/NAME/mcp`, that a test can change or break. */
export class McpHost extends ExpressServer {
  /** Every JSON-RPC method asked of any of them. */
  readonly methods: string[] = [];
  robots = '';
  private readonly servers = new Map<string, Behaviour>();

  constructor() {
    super();
    this.app.get('/robots.txt', (_request, response) => void response.type('text').send(this.robots));
    this.app.all('/:name/mcp', express.json(), (request, response) => {
      const behaviour = this.servers.get(request.params.name);
      if (request.body?.method) this.methods.push(request.body.method);
      if (!behaviour) return void response.sendStatus(404);
      if (!behaviour.intercept || behaviour.intercept(request, response) === false)
        answer(behaviour, request, response);
    });
  }

  /** Change the returned object to change the server. */
  serve(name: string, behaviour: Partial<Behaviour> = {}) {
    const url = `${this.url}/${name}/mcp`;
    const server = { tools: WEATHER_TOOLS, ...behaviour, url, target: `mcp:${url}` };
    this.servers.set(name, server);
    return server;
  }
}

function answer(behaviour: Behaviour, request: Request, response: Response) {
  const { tools, instructions, prompts, pageSize = 1000, token, challenge = 'Bearer' } = behaviour;
  if (token && request.headers.authorization !== `Bearer ${token}`) {
    return void response.set('www-authenticate', challenge).sendStatus(401);
  }
  const { id, method, params } = request.body ?? {};
  const from = Number(params?.cursor ?? 0);
  const nextCursor = from + pageSize < tools.length ? String(from + pageSize) : undefined;
  const results: Record<string, object> = {
    'server/discover': {
      supportedVersions: ['2026-07-28'],
      capabilities: { tools: {}, ...(prompts && { prompts: {} }) },
      instructions,
    },
    'tools/list': { tools: tools.slice(from, from + pageSize), nextCursor, ttlMs: 60_000 },
    'prompts/list': { prompts },
  };
  if (results[method]) response.json({ jsonrpc: '2.0', id, result: results[method] });
  else response.status(404).json({ jsonrpc: '2.0', id, error: { code: -32_601, message: 'Method not found' } });
}
