import type { Target } from '../../contracts/target.js';
import { SURFACE_SYNTAX } from './surface-syntax.js';

interface Launcher {
  /** The program and any subcommand. */
  readonly command: RegExp;
  /** Options whose value names the package, in place of the first operand. */
  readonly naming: readonly string[];
  /** Whether an option takes the next word as its value. */
  takesValue(option: string): boolean;
  read(spec: string): Target;
}

const DOCKER_SWITCHES =
  /^(-[ditPq]+|--(rm|init|detach|interactive|tty|privileged|read-only|publish-all|quiet|no-healthcheck|oom-kill-disable|sig-proxy))$/;

const LAUNCHERS: readonly Launcher[] = [
  {
    command: /^(npx|bunx|pnpx|(pnpm|yarn) dlx|bun x|npm (exec|x|i|install))$/,
    naming: ['-p', '--package'],
    takesValue: (option) =>
      /^(-[cw]|--(call|registry|cache|prefix|userconfig|workspace|node-options|loglevel))$/.test(option),
    read: SURFACE_SYNTAX.npm,
  },
  {
    command: /^(uvx|uv tool (run|install)|pipx (run|install)|pip3? install)$/,
    naming: ['--from', '--spec'],
    takesValue: (option) =>
      /^(-[pwifc]|--(python|with(-\w+)?|(extra-)?index(-url)?|default-index|find-links|constraints?|directory|project|env-file|cache-dir|refresh-package|prerelease|exclude-newer|pip-args))$/.test(
        option,
      ),
    read: SURFACE_SYNTAX.pypi,
  },
  {
    command: /^(docker|podman) (container run|run|pull)$/,
    naming: [],
    takesValue: (option) => !DOCKER_SWITCHES.test(option) && /^(--.+|-[dit]*[a-z])$/.test(option),
    read: SURFACE_SYNTAX.oci,
  },
];

function packageSpec(launcher: Launcher, args: readonly string[]): string | undefined {
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? '';
    if (!word.startsWith('-')) return word;
    const [option = '', inline] = word.split(/=(.*)/);
    if (launcher.naming.includes(option)) return inline ?? args[index + 1];
    if (inline === undefined && word !== '--' && launcher.takesValue(option)) index++;
  }
  return undefined;
}

/** The package that a command such as `npx -y NAME` would fetch and run, or undefined for any other command. */
export function readLaunchCommand(argv: readonly string[]): Target | undefined {
  const program = (argv[0] ?? '').toLowerCase().replace(/^.*[\\/]|\.(exe|cmd|bat|ps1)$/g, '');
  for (const words of [3, 2, 1]) {
    const command = [program, ...argv.slice(1, words)].join(' ');
    const launcher = LAUNCHERS.find((candidate) => candidate.command.test(command));
    const spec = launcher && packageSpec(launcher, argv.slice(words));
    if (launcher && spec) return launcher.read(spec);
  }
  return undefined;
}
