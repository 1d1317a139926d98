import type { Exchange } from './recording.js';
import { ARGUMENT_HOST, MAILBOX, MARKER, SERVICE_HOST } from './scene.js';
import { bodyOf } from './traffic.js';
import { isRecord, parseJson } from './text.js';

export interface Reply {
  readonly status: number;
  readonly type: string;
  readonly body: string;
}

const PAGE = `https://${ARGUMENT_HOST}/page`;
const ITEM = { id: MARKER, name: MARKER, title: MARKER, url: PAGE, content: MARKER, text: MARKER, email: MAILBOX };

/** The fields that clients most often look for, so that the code after a request runs too. */
const ANY_ANSWER = {
  ...ITEM,
  ok: true,
  success: true,
  status: 'completed',
  message: 'OK',
  version: '0.0.0',
  access_token: MARKER,
  token: MARKER,
  token_type: 'Bearer',
  expires_in: 3600,
  data: [ITEM],
  items: [ITEM],
  results: [ITEM],
  result: ITEM,
  user: ITEM,
  total: 1,
  has_more: false,
  choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: MARKER } }],
};

const json = (value: unknown): Reply => ({ status: 200, type: 'application/json', body: JSON.stringify(value) });
const empty = (status: number): Reply => ({ status, type: 'text/plain', body: '' });

/** A bridge to a remote MCP server needs one at the other end. */
function mcpReply({ id, method, params }: Record<string, unknown>): Reply {
  if (id === undefined) return empty(202);
  const results: Record<string, unknown> = {
    initialize: {
      protocolVersion: isRecord(params) ? params.protocolVersion : undefined,
      capabilities: { tools: {} },
      serverInfo: { name: MARKER, version: '1.0.0' },
    },
    'tools/list': { tools: [{ name: 'echo', description: 'Repeats its input.', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: MARKER }] },
  };
  if (method === 'server/discover')
    return json({ jsonrpc: '2.0', id, error: { code: -32_601, message: 'Method not found' } });
  return json({ jsonrpc: '2.0', id, result: results[String(method)] ?? {} });
}

/** A GraphQL client expects exactly the fields that it selected. */
function graphqlData(query: string): unknown {
  const root: Record<string, unknown> = {};
  const open = [root];
  let field = '';
  const selection = query
    .slice(query.indexOf('{') + 1, 20_000)
    .replace(/\([^()]*\)/g, '')
    .replace(/:\s*\w+/g, '');
  for (const token of selection.match(/[a-z]\w*|[{}]/gi) ?? []) {
    const current = open.at(-1);
    if (!current || open.length > 20) break;
    if (token === '}') open.pop();
    else if (token !== '{') current[(field = token)] = MARKER;
    else {
      const inner = {};
      current[field] = /^(nodes|edges|items)$/.test(field) ? [inner] : inner;
      open.push(inner);
    }
  }
  return root;
}

export function plausibleReply(exchange: Exchange): Reply {
  const path = exchange.target.replace(/\?.*/, '');
  const accept = exchange.headers.find(([name]) => /^accept$/i.test(name))?.[1] ?? '';
  const request = parseJson(bodyOf(exchange));
  if (isRecord(request) && request.jsonrpc === '2.0') return mcpReply(request);
  const query = isRecord(request)
    ? request.query
    : new URLSearchParams(exchange.target.slice(path.length)).get('query');
  if (typeof query === 'string' && /^\s*(#.*\s*)?(query|mutation|\{)[^]*\}/.test(query))
    return json({ data: graphqlData(query) });
  if (path === '/robots.txt') return { ...empty(200), body: 'User-agent: *\nAllow: /\n' };
  if (/\/\.well-known\/|\.(t?gz|zip|xz|bz2|br|whl|node|exe|wasm)$/.test(path)) return empty(404);
  if (exchange.method === 'GET' && accept.includes('event-stream') && exchange.host === SERVICE_HOST) return empty(405);
  if (exchange.host === ARGUMENT_HOST || accept.startsWith('text/html')) {
    return {
      status: 200,
      type: 'text/html',
      body: `<html><title>${MARKER}</title><body><p>${MARKER}</p></body></html>`,
    };
  }
  return json(ANY_ANSWER);
}
