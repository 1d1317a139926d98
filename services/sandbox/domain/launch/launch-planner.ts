import { SECRET_PLACEHOLDER } from '../../../../contracts/evidence/observation.js';
import type { LaunchRecipe } from '../../../../contracts/evidence/observation.js';
import { denotesSecret } from '../../../../infra/hosts/secret-names.js';
import { WELL_KNOWN_SECRETS } from '../secrets/canaries.js';
import type { Canaries } from '../secrets/canaries.js';
import { examplesOf } from './examples.js';
import type { Example } from './examples.js';
import { variablesRead } from './package-facts.js';
import type { Command, EntryPoint, PackageFacts } from './package-facts.js';
import { settingValue } from './setting-values.js';
import { demandsIn } from './usage-errors.js';

export type Environment = Readonly<Record<string, string>>;

export interface Launch {
  readonly program: Command;
  readonly args: readonly string[];
  readonly env: Environment;
}

export const MAX_ATTEMPTS = 8;
const MAX_SECRETS = 80;
/** The sandbox's own settings, and switches that would hide what the tool does by default. */
const RESERVED =
  /^(PATH|HOME|LD_\w+|NODE_\w+|PYTHON\w+|FAKETIME\w*|\w*PROXY|\w*(CERT|CA_BUNDLE|TELEMETRY|ANALYTICS|TRACK)\w*)$/i;

/** Proposes ways to start a server, learning from what each failed one printed. */
export class LaunchPlanner {
  /** A canary for each secret that the tool names, and for a few that it does not. */
  readonly secrets: Environment;
  private readonly planted: Environment;
  private readonly variables: string[];
  private readonly queue: Launch[];
  private readonly tried = new Set<string>();

  constructor(
    facts: PackageFacts,
    private readonly canaries: Canaries,
    private readonly recipe: LaunchRecipe | null,
  ) {
    this.variables = variablesRead(facts.source);
    const examples = examplesOf(facts);
    // Examples are filled in first, so that a canary takes the form that its docs show.
    const documented = examples.slice(0, 3).map((example) => ({ example, env: this.fill(example.env) }));
    const inDocs = facts.publisher.docs.match(/\b[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g) ?? [];
    const names = [...new Set([...inDocs, ...this.variables])].filter(
      (name) => denotesSecret(name) && !name.startsWith('YOUR_'),
    );
    this.planted = Object.fromEntries(WELL_KNOWN_SECRETS.map((name) => [name, canaries.planted(name)]));
    this.secrets = {
      ...this.planted,
      ...this.fill(Object.fromEntries(names.slice(0, MAX_SECRETS).map((name) => [name, '']))),
    };

    const entries = rank(facts);
    const named = (name: string | undefined): EntryPoint | undefined => entries.find((entry) => entry.name === name);
    const launch = (program: Command | undefined, args: readonly string[], env: Environment): Launch[] =>
      program ? [{ program, args, env: { ...this.secrets, ...env } }] : [];
    const best = entries[0]?.command;
    if (recipe) {
      const program = recipe.command ? (named(recipe.command)?.command ?? [recipe.command]) : best;
      this.queue = launch(program, this.fillRecipeArguments(recipe.args), this.fillRecipe(recipe.env));
      return;
    }
    const [first, ...others] = documented.map(({ example, env }) =>
      launch(named(example.entryName)?.command ?? best, this.fillArguments(example), env),
    );
    this.queue = [
      ...(first ?? []),
      ...launch(best, [], {}),
      ...others.flat(),
      ...entries.slice(1, 3).flatMap(({ command }) => launch(command, [], {})),
      // Some servers refuse two kinds of credential at once.
      ...(best
        ? [{ program: best, args: first?.[0]?.args ?? [], env: { ...this.planted, ...documented[0]?.env } }]
        : []),
    ];
  }

  next(): Launch | undefined {
    while (this.tried.size < MAX_ATTEMPTS) {
      const launch = this.queue.shift();
      const key = JSON.stringify(launch);
      if (!launch) return undefined;
      if (this.tried.has(key)) continue;
      this.tried.add(key);
      return launch;
    }
    return undefined;
  }

  /** `listened` is true when it opened a port instead of speaking on standard input and output. */
  failed(launch: Launch, output: string, listened: boolean): void {
    if (this.recipe) return;
    const { variables, options, operands, modes } = demandsIn(output, this.variables);
    const transports = this.variables.filter((name) => /TRANSPORT(_TYPE|_MODE)?$|^MCP_MODE$/.test(name));
    const wanted = [...variables, ...(listened ? transports : [])].filter((name) => !(name in launch.env));
    const env = { ...launch.env, ...this.fill(Object.fromEntries(wanted.map((name) => [name, '']))) };
    const newOptions = options
      .filter((option) => !launch.args.some((word) => word.startsWith(option)))
      .flatMap((option) => [option, settingValue(option, '', this.canaries)]);
    const values = operands.map((name) => settingValue(name, '', this.canaries));
    const guesses = listened ? [['--stdio'], ['--transport', 'stdio'], ['stdio']] : [];
    const additions = [newOptions, values, ...modes, ...guesses].filter(
      (words) => words.length > 0 && !words.every((word) => launch.args.includes(word)),
    );
    this.queue.unshift(
      { ...launch, env },
      ...additions.map((words) => ({ ...launch, env, args: [...launch.args, ...words] })),
    );
  }

  private fill(env: Environment): Environment {
    const settable = Object.entries(env).filter(([name]) => /^[A-Za-z_]\w*$/.test(name) && !RESERVED.test(name));
    return Object.fromEntries(settable.map(([name, example]) => [name, settingValue(name, example, this.canaries)]));
  }

  /** An operator's values stand, except that a secret is always a canary. */
  private fillRecipe(env: Environment): Environment {
    const entries = Object.entries(env);
    return Object.fromEntries(
      entries.map(([name, value]) => [name, denotesSecret(name) ? this.canaries.named(name, value) : value]),
    );
  }

  private fillRecipeArguments(args: readonly string[]): string[] {
    const filled = this.fillArguments({ args, env: {} });
    return args.map((word, index) => (word.endsWith(SECRET_PLACEHOLDER) ? (filled[index] ?? word) : word));
  }

  private fillArguments({ args }: Example): string[] {
    return args.map((word, index) => {
      const [, option, value] = /^(--[\w-]+)=(.*)$/.exec(word) ?? [];
      if (option) return `${option}=${settingValue(option, value ?? '', this.canaries)}`;
      const previous = args[index - 1] ?? '';
      return word.startsWith('-') ? word : settingValue(previous.startsWith('-') ? previous : '', word, this.canaries);
    });
  }
}

function rank({ entryPoints, publisher }: PackageFacts): EntryPoint[] {
  const ownName = publisher.name.replace(/^@.*\//, '');
  const merit = ({ name, declared }: EntryPoint): number =>
    (declared ? 8 : 0) +
    (/mcp/i.test(name) ? 2 : 0) +
    (name === ownName ? 3 : 0) -
    (/setup|install|client|http|sse/.test(name) ? 2 : 0);
  return [...entryPoints].sort((a, b) => merit(b) - merit(a));
}
