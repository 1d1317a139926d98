import type { Target } from '../../contracts/target.js';
import { SURFACE_SYNTAX } from './surface-syntax.js';

/** A program that fetches a package and runs it. */
export interface Launcher {
  readonly program: RegExp;
  readonly subcommand: readonly RegExp[];
  /** Options whose value names a package. */
  readonly naming: readonly string[];
  /** Whether an option takes the next word as its value. */
  takesValue(option: string): boolean;
  /** The packages meant, given the first operand and the values of the naming options. */
  specs(operand: string, named: readonly string[]): string[];
  read(spec: string): Target;
}

const GITHUB =
  /(?:^|[\s@/+])(?:github:|github\.com[/:])(?<repository>[\w-]+\/[\w.-]+?)(?:\.git)?\/?(?:[@#](?<ref>[\w./+-]+))?(?:#.*)?$/i;

function repositoryIn(spec: string): Target | undefined {
  const { repository, ref } = GITHUB.exec(spec)?.groups ?? {};
  return repository ? SURFACE_SYNTAX.github(ref ? `${repository}@${ref}` : repository) : undefined;
}

function npmSpec(spec: string): Target {
  const shorthand = /^[\w-]+\/[\w.-]+(#.+)?$/.test(spec) && !/\.([cm]?[jt]s|tgz)$/.test(spec);
  return repositoryIn(shorthand ? `github:${spec}` : spec) ?? SURFACE_SYNTAX.npm(spec.replace(/^(.+@)?npm:/, ''));
}

function pythonSpec(spec: string): Target {
  // A file's name is a valid package name too, and the registry's package of that name is somebody else's.
  return repositoryIn(spec) ?? SURFACE_SYNTAX.pypi(/\.(py|whl|zip|tar\.gz)$/i.test(spec) ? `./${spec}` : spec);
}

const namedOrOperand: Launcher['specs'] = (operand, named) => (named.length > 0 ? [...named] : [operand]);

const NPM = {
  naming: ['-p', '--package'],
  takesValue: (option: string) =>
    /^(-[cwC]|--(call|registry|.+:registry|cache|prefix|dir|userconfig|workspace|node-options|loglevel|(https-)?proxy|shell|script-shell|before|cafile|allow-build))$/.test(
      option,
    ),
  specs: namedOrOperand,
  read: npmSpec,
};

const PYTHON = {
  naming: ['--from', '--spec'],
  takesValue: (option: string) =>
    /^(-[pwifcbCP]|--(python(-\w+)?|with(-\w+)?|(extra-)?index(-url|-strategy)?|default-index|find-links|(build-)?constraints?|overrides?|directory|project|env-file|cache-dir|config-(file|setting)|\w+-package|prerelease|resolution|exclude-newer|link-mode|color|allow-insecure-host|trusted-host|pip-args|extra|group))$/.test(
      option,
    ),
  specs: namedOrOperand,
  read: pythonSpec,
};

const DOCKER_SWITCHES =
  /^(-[ditPqD]+|--(rm|init|detach|interactive|tty|privileged|read-only|publish-all|quiet|debug|no-healthcheck|oom-kill-disable|sig-proxy|use-api-socket|disable-content-trust|replace|tls(verify)?))$/;

const DOCKER = {
  program: /^(docker|podman|nerdctl|finch)$/,
  naming: [],
  takesValue: (option: string) => !DOCKER_SWITCHES.test(option) && /^(--.+|-[dit]*[a-zH])$/.test(option),
  specs: namedOrOperand,
  read: SURFACE_SYNTAX.oci,
};

export const LAUNCHERS: readonly Launcher[] = [
  { ...NPM, program: /^(npx|bunx|pnpx)$/, subcommand: [] },
  { ...NPM, program: /^(pnpm|yarn)$/, subcommand: [/^dlx$/] },
  { ...NPM, program: /^bun$/, subcommand: [/^x$/] },
  { ...NPM, program: /^npm$/, subcommand: [/^(exec|x|i|install)$/] },
  {
    ...NPM,
    program: /^deno$/,
    subcommand: [/^(run|x)$/],
    specs: (operand) => (operand.startsWith('npm:') ? [operand] : []),
  },
  { ...PYTHON, program: /^uvx$/, subcommand: [] },
  { ...PYTHON, program: /^uv$/, subcommand: [/^tool$/, /^(run|install)$/] },
  { ...PYTHON, program: /^pipx$/, subcommand: [/^(run|install)$/] },
  { ...PYTHON, program: /^pip3?$/, subcommand: [/^install$/] },
  {
    ...PYTHON,
    program: /^uv$/,
    subcommand: [/^run$/],
    naming: ['--with', '-w'],
    // `uv run` starts local code, unless the command comes from a package named beside it. The SDKs only run a script.
    specs: (operand, named) =>
      named.filter((spec) => spec.split(/[^\w.-]/)[0] === operand && !/^(fast)?mcp$/.test(operand)),
  },
  { ...DOCKER, subcommand: [/^(run|pull)$/] },
  { ...DOCKER, subcommand: [/^container$/, /^run$/] },
];
