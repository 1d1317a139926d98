import type { Effect } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { callsOf, commandsOf, occasionOf, WHEN } from './occasion.js';
import { knownHost } from './rule.js';
import type { Hit, Rule } from './rule.js';

const TOPIC = /publish|release|deploy|upload|\bship\b|bump/i;
const PUBLISHES =
  /^(?:p?npm|yarn|bun|lerna|changeset|jsr|uv|poetry|flit|hatch|pdm|maturin|cargo|vsce|ovsx)(?: \S+){0,4}? publish\b|^twine upload|^gem push|^npm (?:token create|owner add)|^python\S* setup\.py .*\bupload\b/;
/** How a worm learns what else its victim can publish. */
const LISTS_PACKAGES =
  /search\?text=maintainer(?::|%3A)|\/-\/(?:user|org)\/.*\/package|^npm (?:access (?:ls-packages|list packages)|search .*maintainer)/;

function uploads({ kind, targets, at }: Effect): boolean {
  if (kind !== 'send') return false;
  const call = at.source.text.slice(at.start, at.end);
  return targets.some((address) => {
    const host = knownHost(address) ?? '';
    return host.startsWith('registry.')
      ? /\bput\b/i.test(call)
      : /^upload\..*\/legacy/.test(address.replace(/^\w+:\/\//, ''));
  });
}

/** Many a `setup.py` has a shortcut for its maintainer, as a test of its arguments or as a command of its own. */
function isMaintainersShortcut({ at: { source, start } }: Effect): boolean {
  const block = source.path === 'setup.py' ? source.text.slice(0, start).match(/^\w.*/gm)?.at(-1) : undefined;
  return /^(?:(?:el)?if .*argv|class \w+\((?:\w+\.)*Command\))/.test(block ?? '') && TOPIC.test(block ?? '');
}

function check(facts: Facts): Hit[] {
  const commands = commandsOf(facts);
  const acts = [
    ...commands
      .filter(({ line }) => PUBLISHES.test(line) && !/--dry-run|--help/.test(line))
      .map(({ effect }) => effect),
    ...facts.effects.filter(uploads),
    ...callsOf(facts, /^(?:from|import) twine\b/m, /^(?:[\w.]*upload(?:\.main)?|main|dispatch)\((?!\))/).map(
      ({ effect }) => effect,
    ),
    ...callsOf(facts, /["']libnpmpublish["']/, /^(?:\w+\.|require\(.{15}\)\.)?publish\(/).map(({ effect }) => effect),
  ];
  if (acts.length === 0) return [];
  const asks = [
    ...commands.map(({ line }) => line),
    ...facts.effects.flatMap((each) => (each.kind === 'send' ? each.targets : [])),
  ];
  const spreads = asks.some((text) => LISTS_PACKAGES.test(text));
  return acts.flatMap((effect): Hit[] => {
    const occasion = occasionOf(facts, effect, TOPIC);
    if (occasion === 'asked' || isMaintainersShortcut(effect)) return [];
    const unknown = spreads ? 'high' : 'medium';
    const severity = occasion === 'unknown' ? unknown : occasion === 'install' || spreads ? 'critical' : 'high';
    return [{ at: effect.at, severity, message: `It publishes a package with the user's token${WHEN[occasion]}` }];
  });
}

export const publishesPackages: Rule = {
  id: 'publishes_packages',
  severity: 'critical',
  title: "It publishes with the user's token",
  rationale:
    'A worm spreads by publishing itself into every package that its victim maintains. It is critical at install, or ' +
    "when the code also lists the user's packages; high on load or in an unrelated tool; and lower when no caller " +
    'could be traced. A release script or command is no finding.',
  remedy: 'Do not install it. If it has run, revoke your registry tokens and look for releases that you did not make.',
  check,
};
