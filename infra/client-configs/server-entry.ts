import type { Target } from '../../contracts/target.js';
import { Failure } from '../failure.js';
import { programOf, splitCommandLine } from '../targets/command-line.js';
import { launchTargets } from '../targets/launch-command.js';
import { SURFACE_SYNTAX } from '../targets/surface-syntax.js';
import { isObject } from './server.js';
import type { Entry } from './server.js';

const URL_FIELDS = ['url', 'serverUrl', 'httpUrl', 'uri'];
const SECRET_FIELDS = ['env', 'envs', 'environment', 'headers', 'http_headers'];
const INTERPRETERS = /^(node|bun|deno|python[\d.]*|py|uv|npx|java|dotnet|ruby|php|go|cargo)$/;
const LONGEST_COMMAND = 20_000;

/** `${NAME:-fallback}`. A variable's real value is never looked up, since it may be a secret. */
const DEFAULTED = /\$\{\w+:-([^}]*)\}/g;
const VARIABLE = /\$\{[^}]*\}|\$[A-Z_]{2,}|%[A-Z_]{3,}%/;

type Fields = Record<string, unknown>;

function skip(reason: string): Failure {
  return new Failure('unsupported', reason);
}

/** A URL keeps the place of each variable in its query, as it does for any secret. */
function withoutVariables(word: string): string {
  const [address = '', query] = word.replace(DEFAULTED, '$1').split(/\?(.*)/s);
  if (!/^https?:\/\//i.test(address)) return word.replace(DEFAULTED, '$1');
  return query === undefined ? address : `${address}?${query.replace(new RegExp(VARIABLE, 'g'), 'REDACTED')}`;
}

function assertSettled(targets: Target[]): Target[] {
  if (targets.some(({ name }) => /\$(\{|%7B|[A-Z_]{2})/.test(name))) {
    throw skip('Its address depends on a variable. Watch it by its real address: stillsafe watch mcp:URL');
  }
  return targets;
}

function remoteTarget(address: string): Target[] {
  const url = withoutVariables(address.trim());
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw skip(VARIABLE.test(url) ? 'Its address depends on a variable.' : 'Its address is not an http or https URL.');
  }
  return [SURFACE_SYNTAX.mcp(url)];
}

function wordsOf(value: unknown, field: string): string[] {
  if (value === undefined || value === null) return [];
  if (typeof value === 'string') return splitCommandLine(value);
  if (Array.isArray(value) && value.every((word) => typeof word !== 'object')) return value.map(String);
  throw skip(`Its "${field}" is neither text nor a list of words.`);
}

function localTargets(entry: Fields): Target[] {
  const command = entry.command ?? entry.cmd;
  const { path, args = entry.args } = isObject(command) ? command : { path: command, args: entry.args };
  if (JSON.stringify([path, args]).length > LONGEST_COMMAND)
    throw skip(`Its command is over ${LONGEST_COMMAND} characters.`);
  // `"-y NAME"` as one argument is a common slip, and a shell on Windows forgives it.
  const given = wordsOf(args, 'args').flatMap((word) => /^(-y|--yes)\s+(\S+)$/.exec(word)?.slice(1) ?? word.trim());
  const argv = [...wordsOf(path, 'command'), ...given].filter(Boolean).map(withoutVariables);
  if (argv.length === 0) throw skip('Its command is empty.');
  const targets = launchTargets(argv);
  if (targets.length > 0) return targets;
  const local = INTERPRETERS.test(programOf(argv[0] ?? '')) ? 'local code' : 'a local program';
  throw skip(
    `It runs ${local}, not a published package. Try \`stillsafe scan\` on its folder, or watch its package by name.`,
  );
}

function targetsOf(entry: Fields): Target[] {
  const address = URL_FIELDS.map((field) => entry[field]).find((value) => typeof value === 'string' && value !== '');
  const local = Boolean(entry.command ?? entry.cmd);
  const remote = typeof entry.type === 'string' && /http|sse|remote/i.test(entry.type);
  if (typeof address === 'string' && (remote || !local)) return remoteTarget(address);
  if (local) return localTargets(entry);
  const builtIn = ['builtin', 'platform', 'frontend', 'extension'].includes(String(entry.type ?? entry.source));
  throw skip(builtIn ? 'It is built into the client or comes from its extension store.' : 'It has no command or URL.');
}

export function looksLikeServer(value: unknown): boolean {
  return isObject(value) && ['command', 'cmd', ...URL_FIELDS].some((field) => field in value);
}

/** Reads one entry of a client's config. Nothing is started, and no reason quotes the entry. */
export function readServer(name: string, entry: unknown): Entry {
  if (!isObject(entry)) return { name, reason: 'It is not an object with a command or a URL.' };
  const fields = isObject(entry.transport) ? { ...entry, ...entry.transport } : entry;
  const variables = SECRET_FIELDS.map((field) => fields[field]).flatMap((map) =>
    isObject(map) ? Object.keys(map) : [],
  );
  try {
    return { name, targets: assertSettled(targetsOf(fields)), variables };
  } catch (error) {
    if (error instanceof Failure) return { name, reason: error.message };
    throw error;
  }
}
