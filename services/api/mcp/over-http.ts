import { isIPv6 } from 'node:net';
import { Readable } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Request as ExpressRequest, Response as ExpressResponse } from 'express';
import { Problem } from '../http/problem.js';
import { agentServer } from './agent-server.js';
import type { Api } from './api.js';

/** The api's own routes, called with the agent's token, so that the one guard applies its scope, team and rate limit. */
function ownApi(origin: string, authorization: string): Api {
  return {
    async send<Reply>(method: string, path: string, body?: unknown): Promise<Reply> {
      const headers = { authorization, 'content-type': 'application/json' };
      const response = await fetch(origin + path, { method, headers, body: JSON.stringify(body) });
      const text = await response.text();
      if (!response.ok) throw new Problem(response.status, text);
      return JSON.parse(text) as Reply;
    },
  };
}

export async function answerOverHttp(
  request: ExpressRequest,
  response: ExpressResponse,
): Promise<StreamableFile | undefined> {
  const authorization = request.get('authorization');
  if (!authorization) throw new Problem(401, 'The MCP route takes a bearer token.', { 'www-authenticate': 'Bearer' });
  const { localAddress = '', localPort } = request.socket;
  const origin = `http://${isIPv6(localAddress) ? `[${localAddress}]` : localAddress}:${localPort}`;
  const handler = createMcpHandler(() => agentServer((work) => work(ownApi(origin, authorization))));
  response.once('close', () => void handler.close());
  const headers = Object.entries(request.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const body = JSON.stringify(request.body);
  const answer = await handler.fetch(new Request(origin + request.path, { method: 'POST', headers, body }));
  response.status(answer.status).setHeaders(answer.headers);
  return answer.body ? new StreamableFile(Readable.fromWeb(answer.body)) : undefined;
}
