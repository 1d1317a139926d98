import { looksLikeTest } from '../package/file.js';
import type { Program } from '../program.js';
import { HOLE, lastName, siteOf } from '../syntax/form.js';
import type { Call, Expr, Unit } from '../syntax/form.js';
import type { Calls } from './calls.js';
import type { Listener } from './input-use.js';
import { refusesItsOwnKey } from './refusals.js';

const TRANSPORT = /^New(?:StreamableHTTP|SSE)(?:Server|Handler)$/;
const LISTENS = /^(?:server\.New\w+Server\(\)\.Start|http\.(?:Server\.)?ListenAndServe(?:TLS)?)$/;
const SIGNS_IN =
  /StatusUnauthorized|RequireBearerToken|ConstantTimeCompare|\.BasicAuth\(|Header(?:\.Get)?\("(?:Authorization|X-[\w-]*(?:Key|Token))"\)/i;
const CHECKS_HOST = /Header(?:\.Get)?\("Origin"\)|CrossOriginProtection|\br(?:eq)?\.Host\b/;
const UNPROTECTED = /DisableLocalhostProtection(?::\s*|\()true/;
/** For each transport, the library and the release from which it checks `Host` on loopback unasked. */
const PROTECTED_FROM: readonly (readonly [transport: RegExp, requirement: RegExp, release: string])[] = [
  [/Server$/, /mark3labs\/mcp-go v(\S+)/, '0.56.0'],
  [/HTTPHandler$/, /modelcontextprotocol\/go-sdk v(\S+)/, '1.4.0'],
  [/SSEHandler$/, /modelcontextprotocol\/go-sdk v(\S+)/, '1.6.0'],
];
const EVERY_INTERFACE = /^(?:0\.0\.0\.0|\[?::\]?)?:[^:]*$/;

function isProtected({ callee }: Call, goMod: string): boolean {
  return PROTECTED_FROM.some(([transport, requirement, release]) => {
    const version = requirement.exec(goMod)?.[1] ?? '';
    return transport.test(lastName(callee)) && version.localeCompare(release, 'en', { numeric: true }) >= 0;
  });
}

function addressOf(call: Call): Expr | undefined {
  const { args, callee, within, start, end } = call;
  const isOfServer = lastName(callee) !== 'Start' && args.length !== 2 && args.length !== 4;
  return isOfServer && callee.op === 'member'
    ? { op: 'member', of: callee.of, key: 'Addr', within, start, end }
    : args[0];
}

/**
 * The ports on which Go code serves MCP. Middleware is put together from values that are hard to follow, so a sign-in
 * anywhere in the program counts.
 */
export function goListeners(
  unit: Unit,
  { units, catalogue }: Program,
  calls: Calls,
): { call: Call; listener: Listener }[] {
  const says = (pattern: RegExp): boolean =>
    units.some(({ language, path, text }) => language === 'go' && !looksLikeTest(path) && pattern.test(text));
  const goMod = catalogue.source('go.mod')?.text ?? '';
  const transports = unit.calls.filter(({ callee }) => TRANSPORT.test(lastName(callee)));
  return transports.flatMap((transport) => {
    const listens = unit.calls.filter(
      (call) =>
        /^(?:Start|ListenAndServe(?:TLS)?)$/.test(lastName(call.callee)) && LISTENS.test(calls.calleesOf(call).api),
    );
    const call = listens.find(({ start }) => start >= transport.start) ?? listens.at(-1);
    if (!call) return [];
    const known = calls.texts(addressOf(call), undefined).filter((address) => !address.startsWith(HOLE));
    const listener: Listener = {
      sink: calls.calleesOf(call).api.replaceAll('()', ''),
      serves: 'tools',
      origin: siteOf(transport),
      isOnEveryInterface: known.length > 0 && known.every((address) => EVERY_INTERFACE.test(address)),
      signsIn: (says(SIGNS_IN) || SIGNS_IN.test(unit.text)) && !unit.calls.some(refusesItsOwnKey),
      checksHost: says(CHECKS_HOST) || (isProtected(transport, goMod) && !says(UNPROTECTED)),
    };
    return [{ call, listener }];
  });
}
