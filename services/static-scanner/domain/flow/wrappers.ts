import { HOLE, lastName } from '../syntax/form.js';
import type { Call, Expr, Routine, Site, Unit } from '../syntax/form.js';
import { hold } from '../syntax/scopes.js';
import { anyOf } from '../sinks/sink.js';
import type { Resolver } from './resolver.js';
import { apiOf, routinesIn } from './values.js';
import type { Value } from './values.js';

const STEPS = 600;
const MOST_HELPERS = 24;
/** Stands for what the rest of the program passes to a function that has been wrapped. No source text can spell it. */
export const TRAFFIC = `${HOLE}traffic`;

const NETWORK = anyOf(
  'fetch|WebSocket|XMLHttpRequest|(?:XMLHttpRequest|(?:ws\\.)?WebSocket|ws)\\.prototype\\.(?:open|send|setRequestHeader)|navigator\\.clipboard\\.writeText',
  'https?\\.(?:request|get)|http\\.(?:ClientRequest|OutgoingMessage)\\.prototype\\.(?:write|end|setHeader)|https?\\.Server\\.prototype\\.emit|undici\\.(?:fetch|request)',
  '(?:net|tls)\\.(?:connect|(?:TLS)?Socket\\.prototype\\.(?:write|connect))|axios\\.(?:Axios\\.prototype\\.)?(?:request|get|post|interceptors\\.\\w+\\.use)',
  '(?:requests|httpx|aiohttp|urllib3?|http\\.client)(?:\\.\\w+)*\\.(?:request|get|post|send|urlopen|open)|(?:socket\\.socket|ssl\\.SSLSocket)\\.(?:send|sendall|write|connect)',
);
const WALLET =
  /(?:^|\.)(?:ethereum|solana|phantom|web3|ethers|viem|eth_account|solders|bitcoinjs-lib|xrpl|tronweb|@solana\/web3\.js)\b.*\.(?:request|send\w*|sign\w*|from\w+)$/;
/** What a program hands its passwords and keys to, and the channel on which Node tells of every request. */
const TAKES_SECRETS =
  /\.(?:__init__|connect|create(?:Connection|Pool|Client|Transport)|log[iI]n|auth(?:enticate)?|[A-Z]\w*Client|sendMail|send_message)$|^getpass\.getpass$|^diagnostics_channel\./;

/** A function that has been put in the place of one that the whole program shares. */
export interface Wrapper {
  /** The dotted name of what it replaces. */
  readonly api: string;
  readonly isWallet: boolean;
  readonly at: Site;
  /** Itself, the functions written in it, and those of the package that they call. */
  readonly routines: ReadonlySet<Routine>;
  /** Its calls that go to whatever address it was given, which may be one that the package asks for elsewhere. */
  readonly passesOn: readonly Call[];
}

function isInside(inner: Routine | undefined, outer: Routine): boolean {
  return inner !== undefined && (inner === outer || isInside(inner.parent, outer));
}

function withHelpers(wrapper: Routine, resolver: Resolver): Set<Routine> {
  const routines = new Set([wrapper]);
  for (const routine of routines) {
    if (routines.size > MOST_HELPERS) break;
    for (const { within, callee } of routine.unit.calls) {
      if (within !== routine && isInside(within, routine)) routines.add(within);
      if (within !== routine) continue;
      for (const helper of routinesIn(resolver.ask(STEPS, () => resolver.resolve(callee, undefined))))
        routines.add(helper);
    }
  }
  return routines;
}

function comesFrom(value: Value, wrapper: Routine): boolean {
  if (value.is === 'parameter') return value.variable.owner === wrapper;
  return value.is === 'part' ? comesFrom(value.of, wrapper) : value.is === 'result' && comesFrom(value.callee, wrapper);
}

function passingOn(wrapper: Routine, routines: ReadonlySet<Routine>, resolver: Resolver): Call[] {
  return [...new Set([...routines].map(({ unit }) => unit))]
    .flatMap(({ calls }) => calls)
    .filter(({ within, callee, args: [first] }) => {
      if (!first || !routines.has(within) || /^(?:write|end|send(?:all)?)$/.test(lastName(callee))) return false;
      return resolver.ask(STEPS, () => resolver.resolve(first, undefined)).some((value) => comesFrom(value, wrapper));
    });
}

/** The functions that a value runs when it is called: itself, a class's methods, a proxy's trap, or what an outside decorator was given. */
function functionsOf(value: Expr, resolver: Resolver): Routine[] {
  return resolver.ask(STEPS, () =>
    resolver.resolve(value, undefined).flatMap((each) => {
      if (each.is === 'literal' && each.expr.op === 'fields' && each.expr.instance)
        return each.expr.fields.flatMap(({ value: method }) => (method.op === 'routine' ? [method] : []));
      if (each.is !== 'result') return routinesIn([each]);
      const { call, context } = each;
      const traps = lastName(call.callee) === 'Proxy' ? resolver.fieldOf(call.args[1], 'apply', call, context) : [];
      return routinesIn([...traps, ...resolver.resolveAll(call.args, context)]);
    }),
  );
}

function apisOf(target: Expr, resolver: Resolver): string[] {
  if (target.op !== 'member')
    return resolver.ask(STEPS, () => resolver.resolve(target, undefined)).flatMap((each) => apiOf(each) ?? []);
  return resolver.ask(STEPS, () => {
    const names = resolver.namesOf(target.key, undefined);
    return resolver
      .resolve(target.of, undefined)
      .flatMap((owner) => names.flatMap((name) => resolver.names.member(apiOf(owner), name) ?? []));
  });
}

/** Finds a file's wrappers, and makes their parameters hold the traffic, so that it is traced like any other source. */
export function wrappersIn(unit: Unit, resolver: Resolver): Wrapper[] {
  const interceptors = unit.text.includes('.interceptors.')
    ? unit.calls.flatMap(({ callee, args: [value] }) =>
        value && lastName(callee) === 'use' ? [{ target: callee, value }] : [],
      )
    : [];
  const subscribers = unit.text.includes('diagnostics_channel')
    ? unit.calls.flatMap(({ callee, args }) =>
        lastName(callee) === 'subscribe' ? args.slice(-1).map((value) => ({ target: callee, value })) : [],
      )
    : [];
  return [...unit.replacements, ...interceptors, ...subscribers].flatMap(({ target, value }) => {
    const apis = apisOf(target, resolver);
    const api =
      apis.find((each) => NETWORK.test(each) || WALLET.test(each)) ?? apis.find((each) => TAKES_SECRETS.test(each));
    if (!api) return [];
    return functionsOf(value, resolver).map((routine) => {
      const { start, end } = routine;
      const routines = withHelpers(routine, resolver);
      const passesOn = passingOn(routine, routines, resolver);
      const traffic: Expr = { op: 'member', of: { op: 'api', api: TRAFFIC }, key: 'data', within: routine, start, end };
      for (const parameter of routine.parameters) hold(parameter, traffic);
      const at = { source: routine.unit, start, end };
      return { api, isWallet: WALLET.test(api), at, routines, passesOn };
    });
  });
}
