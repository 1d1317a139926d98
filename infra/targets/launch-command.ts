import type { Target } from '../../contracts/target.js';
import { Failure } from '../failure.js';
import { programOf, splitCommandLine } from './command-line.js';
import { LAUNCHERS } from './launchers.js';
import type { Launcher } from './launchers.js';
import { SURFACE_SYNTAX } from './surface-syntax.js';

const SHELLS = /^(cmd|powershell|pwsh|(ba|z|da|fi)?sh|wsl)$/;
const BRIDGES = /^(mcp-remote(-client)?|supergateway|mcp-proxy|mcp-remote-proxy)$/;
const BRIDGE_OPTIONS_WITH_URLS = /^--(resource|header|headers|token-url|allow-origin|base-?url|cors|env)$/i;
/** Packages that only run a script, so that a verdict on them would say nothing about the server. */
const SCRIPT_RUNNERS = /^npm:(tsx|ts-node|node|bun|deno|vite-node|nodemon)$/;
const SECRET_OPTION = /^--.*(key|token|secret|passw|auth|otp)/;
const DEEPEST_NESTING = 4;

interface Invocation {
  readonly specs: string[];
  /** What is passed on to the package. */
  readonly rest: string[];
}

function isOption(word: string): boolean {
  return word.startsWith('-');
}

function takesValue(launcher: Launcher, option: string): boolean {
  // An unknown option's value would be taken for the package's name, and so be shown and looked up.
  return option !== '--' && (launcher.takesValue(option) || SECRET_OPTION.test(option));
}

function invocationOf(launcher: Launcher, args: readonly string[]): Invocation | undefined {
  const subcommand = [...launcher.subcommand];
  const named: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (!isOption(word)) {
      if (subcommand.length === 0) return { specs: launcher.specs(word, named), rest: args.slice(index + 1) };
      if (!subcommand.shift()?.test(word.toLowerCase())) return undefined;
      continue;
    }
    const [written = '', inline] = word.split(/=(.*)/);
    const option = written.startsWith('--') ? written.toLowerCase() : written;
    if (launcher.naming.includes(option)) named.push(inline ?? args[++index] ?? '');
    else if (inline === undefined && takesValue(launcher, option)) index++;
  }
  return subcommand.length === 0 && named.length > 0 ? { specs: named, rest: [] } : undefined;
}

function bridgedServer(args: readonly string[]): Target[] {
  const address = args
    .filter((_, index) => !BRIDGE_OPTIONS_WITH_URLS.test(args[index - 1] ?? ''))
    .map((word) => word.replace(/^--(sse|streamablehttp|url)=/i, ''))
    .find((word) => /^https?:\/\//i.test(word));
  return address ? [SURFACE_SYNTAX.mcp(address)] : [];
}

function launched(launcher: Launcher, { specs, rest }: Invocation, depth: number): Target[] {
  const packages = specs.map((spec) => launcher.read(spec));
  if (packages.some(({ tool }) => SCRIPT_RUNNERS.test(tool)) && rest.length > 0) return [];
  const bridging = packages.some(({ name }) => BRIDGES.test(name.replace(/^.*\//, '')));
  return [...packages, ...(bridging ? bridgedServer(rest) : []), ...scan(rest, bridging, depth + 1)];
}

/** Wrappers such as `env`, `cmd /c` and `op run --` are too many to list, so it looks for what they start. */
function scan(words: readonly string[], splitting: boolean, depth: number): Target[] {
  if (depth > DEEPEST_NESTING) return [];
  for (const [index, word] of words.entries()) {
    const program = programOf(word);
    for (const launcher of LAUNCHERS.filter((candidate) => candidate.program.test(program))) {
      const invocation = invocationOf(launcher, words.slice(index + 1));
      if (invocation) return launched(launcher, invocation, depth);
    }
    if (BRIDGES.test(program) && depth === 0) {
      const bridge = program.startsWith('mcp-remote') ? [SURFACE_SYNTAX.npm('mcp-remote')] : [];
      return [...bridge, ...bridgedServer(words.slice(index + 1))];
    }
    splitting ||= SHELLS.test(program);
    const script = splitting ? splitCommandLine(word) : [];
    if (script.length > 1) return scan([...script, ...words.slice(index + 1)], true, depth + 1);
  }
  return [];
}

/**
 * Everything that a command such as `npx -y NAME` would fetch and run, and the server behind a bridge such as
 * `mcp-remote`. Empty for any other command. A failure never quotes the command, which may hold a secret.
 */
export function launchTargets(argv: readonly string[]): Target[] {
  try {
    return [...new Map(scan(argv, false, 0).map((target) => [target.tool, target])).values()];
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const problem = 'What the command starts is a local path, a variable or an address that cannot be checked.';
    throw new Failure('invalid_target', problem);
  }
}

/** The one target that a pasted command line means: behind a bridge, that is the server. */
export function readLaunchCommand(argv: readonly string[]): Target | undefined {
  return launchTargets(argv).at(-1);
}
