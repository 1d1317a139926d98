import { group } from 'd3-array';
import { keywordOf, routinesIn } from '../flow/values.js';
import type { Value } from '../flow/values.js';
import { anyOf } from '../sinks/sink.js';
import { HOLE, lastName, siteOf } from '../syntax/form.js';
import type { Call, Expr, Routine, Unit } from '../syntax/form.js';
import type { Calls } from './calls.js';
import type { InputUse, Listener } from './input-use.js';
import { headerOf, optionsOf, refusesItsOwnKey, sendsStatus, SIGN_IN_HEADER } from './refusals.js';

const MOST_ROUTINES = 400;
const DEEPEST = 5;
/** A larger file is a bundle, in which most code has nothing to do with the listener. */
const LARGEST_MODULE = 200_000;
const MAY_LISTEN = /^(?:listen|serve|start|run|run_app|run_\w*async|Config|WebSocketServer|(?:Threading)?HTTPServer)$/;
const ON_EVERY_INTERFACE = anyOf('(?:@hono/node-server|Bun|Deno)\\.serve|ws\\.WebSocketServer|aiohttp\\.web\\.run_app');
const ON_LOOPBACK = anyOf(
  'uvicorn\\.(?:run|Config)|flask\\.Flask\\(\\)\\.run|fastify.*\\.listen|http\\.server\\.\\w*HTTPServer',
);
const PYTHON_MCP = /(?:FastMCP|MCPServer)\(\)\.run(?:_\w*async)?$/;
const TRANSPORT =
  /(?:StreamableHTTPServer|SSEServer|SseServer|WebSocketServer)Transport$|^StreamableHTTPSessionManager$|^(?:sse|streamable_http|http)_app$/;
const SIGNS_IN = anyOf(
  'requireBearerAuth|timingSafeEqual|compare_digest|bearerAuth|basicAuth|expressjwt|jwtVerify|HTTPBearer|HTTPBasic|APIKeyHeader',
  'OAuth2PasswordBearer|RequireAuthMiddleware|AuthenticationMiddleware',
);
const SIGN_IN_OPTION = /^(?:auth|authenticate|token_verifier|auth_server_provider|verifyClient)$/;
const CHECKS_HOST = anyOf(
  'TrustedHostMiddleware|hostHeaderValidation|localhostHostValidation|createMcp\\w+App|TransportSecuritySettings',
);
const TOKEN = /(?:access|refresh|id|auth|bearer)_?token$|api_?key$|client_?secret$/i;

function field({ within, start, end }: Call, of: Expr | undefined, key: string): Expr | undefined {
  return of?.op === 'fields' || of?.op === 'name' ? { op: 'member', of, key, within, start, end } : undefined;
}

function allowsFewHosts(call: Call): boolean {
  const hosts = keywordOf(call, 'allowed_hosts');
  const isOff = optionsOf(call).some(
    ({ key, value }) => key.includes('rebinding') && value.op === 'text' && value.text === 'false',
  );
  return !isOff && !(hosts?.op === 'list' && hosts.items.some((host) => host.op === 'text' && host.text === '*'));
}

/** Finds the ports that a package opens, by reading the code that sets each server up and answers on it. */
export class Listeners {
  private readonly callsIn = new Map<Unit, Map<Routine, Call[]>>();

  constructor(
    private readonly calls: Calls,
    private readonly routes: ReadonlyMap<Call, readonly Routine[]>,
    /** Where a web request steers a program or code. */
    private readonly steered: readonly InputUse[],
  ) {}

  in(unit: Unit): { call: Call; listener: Listener }[] {
    return unit.calls.flatMap((call) => {
      const listener = MAY_LISTEN.test(lastName(call.callee)) ? this.listenerOf(call) : undefined;
      return listener ? [{ call, listener }] : [];
    });
  }

  private listenerOf(call: Call): Listener | undefined {
    const name = lastName(call.callee);
    const [first] = call.args;
    const isNode =
      name === 'listen' && call.within.unit.language === 'javascript' && (first?.op ?? 'spread') !== 'spread';
    const { api, routines } = this.calls.calleesOf(call);
    const isFramework = this.startsMcpFramework(call, api);
    if (routines.length > 0 || !(isNode || isFramework || ON_EVERY_INTERFACE.test(api) || ON_LOOPBACK.test(api)))
      return undefined;
    if (name === 'WebSocketServer' && !optionsOf(call).some(({ key }) => key === 'port')) return undefined;

    const scope = this.scopeOf(call);
    const made = [...scope].flatMap((routine) => this.callsOf(routine));
    const served = isFramework ? { serves: 'tools' as const, origin: siteOf(call) } : this.servedBy(made);
    if (!served) return undefined;
    // Middleware is often handed down from elsewhere. Its name says only where to look: what it does still decides.
    const helpers = call.within.unit.calls.filter(({ callee }) => /auth|middleware/i.test(lastName(callee)));
    const handedDown = helpers
      .flatMap((each) => this.calls.bodiesOf(each))
      .flatMap((routine) => [routine, ...this.returnedBy(routine)]);
    const modules = [...new Set([...scope, ...handedDown].map(({ unit }) => unit))];
    const near = [...made, ...modules.flatMap((unit) => (unit.text.length < LARGEST_MODULE ? unit.calls : []))];
    const reads = modules.flatMap((unit) =>
      unit.headerReads.filter(({ within }) => unit.text.length < LARGEST_MODULE || scope.has(within)),
    );
    const headers = [...reads, ...near].map(headerOf);
    const mentions = (names: RegExp, calls = near): boolean =>
      calls.some(({ callee, args }) => [callee, ...args].some((expr) => names.test(lastName(expr))));
    const sets = (calls: readonly Call[], keys: RegExp): boolean =>
      calls
        .flatMap(optionsOf)
        .some(
          ({ key, value }) =>
            keys.test(key) && value.op !== 'nothing' && (value.op !== 'text' || value.text !== 'false'),
        );
    const servers = [call, ...near.filter(({ callee }) => /MCP/i.test(lastName(callee)))];

    const hosts = this.hostsOf(call, servers, near);
    const isOpen = (host: string): boolean => /^(?:0\.0\.0\.0|::|)$/.test(host);
    const isOpenByDefault = (isNode && !ON_LOOPBACK.test(api)) || ON_EVERY_INTERFACE.test(api);
    const known = hosts.filter((host) => host !== HOLE);
    const checksByHand =
      headers.some((header) => SIGN_IN_HEADER.test(header)) || near.some((each) => sendsStatus(each, /^401$/));
    return {
      ...served,
      sink: api.replaceAll('()', '') || name,
      isOnEveryInterface: hosts.length === 0 ? isOpenByDefault : known.length > 0 && known.every(isOpen),
      signsIn: mentions(SIGNS_IN) || sets(servers, SIGN_IN_OPTION) || (checksByHand && !near.some(refusesItsOwnKey)),
      // On loopback, the official Python library checks it unasked.
      checksHost:
        (isFramework && api.startsWith('mcp.')) ||
        made.some(({ callee }) => /^(?:sse|streamable_http)_app$/.test(lastName(callee))) ||
        mentions(CHECKS_HOST, near.filter(allowsFewHosts)) ||
        sets(near, /^enableDnsRebindingProtection$/) ||
        (headers.some((header) => /^(?:host|origin)$/i.test(header)) &&
          near.some((each) => sendsStatus(each, /^(?:403|421)$/))),
    };
  }

  private startsMcpFramework(call: Call, api: string): boolean {
    if (!PYTHON_MCP.test(api) && !api.endsWith('FastMCP().start')) return false;
    const [first] = call.args;
    const chosen = api.endsWith('start')
      ? field(call, first, 'transportType')
      : (keywordOf(call, 'transport') ?? first);
    return (
      /sse|http/.test(lastName(call.callee)) ||
      this.calls.texts(chosen, undefined).some((text) => /sse|http|\ue000/.test(text))
    );
  }

  private hostsOf(call: Call, servers: readonly Call[], near: readonly Call[]): string[] {
    const [first, second] = call.args;
    const isPositional =
      lastName(call.callee) === 'listen' && second && routinesIn(this.calls.values(second, undefined)).length === 0;
    const given = [
      ...(isPositional ? [second] : []),
      ...(first?.op === 'list' ? first.items.slice(0, 1) : []),
      ...servers.flatMap(optionsOf).flatMap(({ key, value }) => (/^host(?:name)?$/.test(key) ? [value] : [])),
    ];
    const hosts = given.flatMap((expr) => this.calls.texts(expr, undefined));
    if (hosts.length === 0 || hosts.some((host) => host !== HOLE)) return hosts;
    // A host from the command line is its option's default.
    const options = near.filter(({ args }) => args.some((arg) => arg.op === 'text' && /--host\b/.test(arg.text)));
    return [
      ...hosts,
      ...options.flatMap((option) => this.calls.texts(keywordOf(option, 'default') ?? option.args[2], undefined)),
    ];
  }

  private returnedBy({ returns }: Routine): Routine[] {
    const items = returns.flatMap((value) => (value.op === 'list' ? value.items : [value]));
    return items
      .flatMap((item) => (item.op === 'call' ? item.args : [item]))
      .flatMap((expr) => this.calls.values(expr, undefined))
      .flatMap((value) => (value.is === 'literal' && value.expr.op === 'fields' ? [value.expr.within] : []));
  }

  private callsOf(routine: Routine): Call[] {
    const byRoutine = this.callsIn.get(routine.unit) ?? group(routine.unit.calls, ({ within }) => within);
    this.callsIn.set(routine.unit, byRoutine);
    return byRoutine.get(routine) ?? [];
  }

  /** The functions that make the server and listen, and all that they call or hand to it. */
  private scopeOf(call: Call): Set<Routine> {
    const makers = (expr: Expr, depth: number): Routine[] =>
      this.calls.values(expr, undefined).flatMap((value) => {
        if (value.is !== 'result') return [];
        return [value.call.within, ...(depth > 0 ? value.call.args.flatMap((arg) => makers(arg, depth - 1)) : [])];
      });
    const app = [call.callee.op === 'member' ? call.callee.of : undefined, call.args[0], keywordOf(call, 'app')];
    const isPort = (expr: Expr): boolean => expr === call.args[0] && lastName(call.callee) === 'listen';
    const depths = new Map(
      [call.within, ...app.flatMap((expr) => (expr && !isPort(expr) ? makers(expr, 1) : []))].map((routine) => [
        routine,
        0,
      ]),
    );
    for (const [routine, depth] of depths) {
      if (depth >= DEEPEST || depths.size > MOST_ROUTINES) break;
      for (const each of this.callsOf(routine)) {
        // The library's own transport, in a bundle, holds checks that are off until asked for.
        if (/^handle(?:Request|PostMessage)$/.test(lastName(each.callee)) && routine.unit.text.length > LARGEST_MODULE)
          continue;
        const handed = [...each.args, ...optionsOf(each).map(({ value }) => value)].flatMap((arg) =>
          routinesIn(this.calls.values(arg, undefined)),
        );
        for (const next of [...this.calls.bodiesOf(each), ...handed])
          if (!depths.has(next)) depths.set(next, depth + 1);
      }
    }
    return new Set(depths.keys());
  }

  private servedBy(made: readonly Call[]): Pick<Listener, 'serves' | 'origin'> | undefined {
    const transport = made.find(({ callee }) => TRANSPORT.test(lastName(callee)));
    if (transport) return { serves: 'tools', origin: siteOf(transport) };
    const routes = made.filter((call) => this.routes.has(call));
    const steered = this.steered.find(({ origin }) => routes.some(({ within }) => within.unit === origin.source));
    if (steered) return { serves: 'tools', origin: steered.at };
    const route = routes.find(
      (call) =>
        lastName(call.callee) === 'get' && this.routes.get(call)?.some((handler) => this.answersWithToken(handler)),
    );
    return route && { serves: 'tokens', origin: siteOf(route) };
  }

  private answersWithToken(handler: Routine): boolean {
    const sent = this.callsOf(handler).flatMap(({ callee, args }) =>
      /^(?:json|send|jsonify|JSONResponse)$/.test(lastName(callee)) ? args : [],
    );
    const holdsToken = (value: Value): boolean =>
      value.is === 'literal' &&
      value.expr.op === 'fields' &&
      value.expr.fields.some(({ key }) => typeof key === 'string' && TOKEN.test(key) && !key.startsWith('has'));
    return [...handler.returns, ...sent].some(
      (expr) => TOKEN.test(lastName(expr)) || this.calls.values(expr, undefined).some(holdsToken),
    );
  }
}
