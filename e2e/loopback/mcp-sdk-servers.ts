import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer as ServerV1 } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer as ServerV2 } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { ExpressServer } from './express-server.js';

const INFO = { name: 'calculator', version: '1.0.0' };
const OPTIONS = { instructions: 'Use it for arithmetic.' };
const ADD = { description: 'Adds two numbers.', inputSchema: z.object({ a: z.number(), b: z.number() }) };

/** One calculator, built with each version of the official SDK and served in each of its modes. */
export class SdkServers extends ExpressServer {
  calls = 0;
  readonly sessions = new Map<string, StreamableHTTPServerTransport>();

  constructor() {
    super();
    const add = () => ({ content: [{ type: 'text' as const, text: `${++this.calls}` }] });
    const v2 = () => {
      const server = new ServerV2(INFO, OPTIONS);
      server.registerTool('add', ADD, add);
      return server;
    };
    this.app.all('/v2', toNodeHandler(createMcpHandler(v2)));
    this.app.all('/v2-modern-only', toNodeHandler(createMcpHandler(v2, { legacy: 'reject' })));
    this.app.all('/v1/:mode', async (request, response) => {
      let transport = this.sessions.get(String(request.headers['mcp-session-id']));
      if (!transport) {
        const server = new ServerV1(INFO, OPTIONS);
        server.registerTool('add', ADD, add);
        await server.connect((transport = this.transportFor(request.params.mode)));
      }
      await transport.handleRequest(request, response);
    });
  }

  private transportFor(mode: string) {
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: mode === 'session' ? randomUUID : undefined,
      enableJsonResponse: mode === 'json',
      onsessioninitialized: (id) => void this.sessions.set(id, transport),
      onsessionclosed: (id) => void this.sessions.delete(id),
    });
    return transport;
  }
}

/** The reference server would listen on every interface. This holds it to a free loopback port, and reports that. */
const ON_LOOPBACK = `data:text/javascript,${encodeURIComponent(`
  import { Server } from 'node:net';
  const { listen } = Server.prototype;
  Server.prototype.listen = function () {
    return listen.call(this, 0, '127.0.0.1', () => process.send(this.address().port));
  };`)}`;

export async function startEverything(mode: 'streamableHttp' | 'sse') {
  const main = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js');
  const child = spawn(process.execPath, ['--import', ON_LOOPBACK, main, mode], {
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [port] = await once(child, 'message');
  return { url: `http://127.0.0.1:${port}/${mode === 'sse' ? 'sse' : 'mcp'}`, stop: () => void child.kill('SIGKILL') };
}
