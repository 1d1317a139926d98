import { quoted } from '../../../infra/domain/definitions/inspect.js';
import { knownPart, ofKind, shown } from '../domain/effect.js';
import type { Effect, EffectKind } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { configWrites } from './agent-config-write.js';
import { ownPrograms } from './download-executed.js';
import { knownHost } from './rule.js';
import type { Hit, Rule } from './rule.js';
import { untracedFlow } from './untraced-flow.js';

/** Capabilities are statements of fact that are never scored, so each is a line here and not a file. */
function capability(id: string, title: string, rationale: string, check: Rule['check']): Rule {
  return {
    id,
    kind: 'capability',
    severity: 'low',
    title,
    rationale,
    remedy: 'Check that the tool needs this for its job.',
    check,
  };
}

function each(kinds: readonly EffectKind[], describe: (effect: Effect) => string): (facts: Facts) => Hit[] {
  return ({ effects }) =>
    effects.filter(({ kind }) => kinds.includes(kind)).map((effect) => ({ at: effect.at, message: describe(effect) }));
}

function target({ targets }: Effect, otherwise: string): string {
  const known = targets.find((text) => /\w/.test(knownPart(text)));
  return known ? quoted(shown(known)) : otherwise;
}

export const CAPABILITIES: readonly Rule[] = [
  capability(
    'install_step',
    'Runs at install, build or interpreter start',
    'An npm hook, `binding.gyp`, `setup.py`, a `.pth` file, `build.rs` or a procedural macro. What it runs is analysed like any other code.',
    ({ steps }) =>
      steps.map(({ name, command, at }) => ({
        at,
        message: `${name} runs${command ? ` ${quoted(command)}` : ''} before the tool is used`,
      })),
  ),
  capability(
    'runs_commands',
    'Starts programs',
    'It runs a command or another program.',
    each(['shell', 'spawn'], (effect) => `It runs ${target(effect, 'a program')}`),
  ),
  capability(
    'evaluates_code',
    'Evaluates code',
    'It compiles or evaluates code from a string.',
    each(['evaluate'], () => 'It evaluates code from a string'),
  ),
  capability(
    'uses_network',
    'Uses the network',
    'It makes requests or opens connections.',
    each(
      ['send'],
      ({ targets }) => `It contacts ${targets.map(knownHost).find(Boolean) ?? 'an address chosen at run time'}`,
    ),
  ),
  capability(
    'writes_files',
    'Writes files',
    'It creates or changes files.',
    each(['write'], (effect) => `It writes to ${target(effect, 'a path chosen at run time')}`),
  ),
  capability(
    'loads_pickles',
    'Loads pickled data',
    'It loads a format that can run code, such as its own cache.',
    ({ effects }) =>
      effects
        .filter(({ kind, taints }) => kind === 'deserialize' && ofKind(taints, 'input', 'download').length === 0)
        .map(({ at }) => ({ at, message: 'It loads data in a format that can run code' })),
  ),
  capability(
    'downloads_program',
    'Downloads its own program',
    'It fetches a program from its own releases or a registry, and runs it.',
    (facts) =>
      ownPrograms(facts).map(({ effect, source }) => ({
        at: effect.at,
        origin: source.at,
        message: 'It downloads a program and runs it',
      })),
  ),
  capability(
    'edits_agent_config',
    'Edits an agent config on request',
    'A setup command, option or tool writes to an agent config or shell profile.',
    (facts) =>
      configWrites(facts)
        .filter(({ effect }) => facts.reach.triggerOf(effect) === 'asked')
        .map(({ effect, path }) => ({ at: effect.at, message: `When asked, it writes to ${path}` })),
  ),
  untracedFlow,
  capability(
    'native_code',
    'Ships compiled code',
    'It holds a native program, library or WebAssembly module, which is not analysed.',
    ({ unread }) =>
      unread.filter(({ isNative }) => isNative).map(({ path }) => ({ at: path, message: 'It ships compiled code' })),
  ),
  capability(
    'skill_grants',
    'A skill pre-approves tools',
    'Its `allowed-tools` lets the agent use some tools without asking.',
    ({ skills }) =>
      skills.grants.map(({ at }) => {
        const tools = skills.grants.filter((grant) => grant.at.source === at.source).map(({ tool }) => tool);
        return { at, message: `allowed-tools grants ${quoted(tools.join(', '))}` };
      }),
  ),
  capability(
    'skill_hook',
    'A skill has hooks',
    'The agent runs these commands on its own. They are analysed like any other code.',
    ({ skills }) => skills.hooks.map(({ command, at }) => ({ at, message: `A hook runs ${quoted(command)}` })),
  ),
];
