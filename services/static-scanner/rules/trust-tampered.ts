import { posix } from 'node:path';
import { isCodeHost, isNamedAfter } from '../../../infra/domain/hosts/domains.js';
import { ofKind } from '../domain/effect.js';
import type { Effect } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { ROOT } from '../domain/syntax/form.js';
import { commandsOf, nameFor, occasionOf, plainPath, WHEN } from './occasion.js';
import { isLoopback, knownHost } from './rule.js';
import type { Hit, Rule } from './rule.js';

const TOPIC =
  /registry|mirror|proxy|host|cert|trust|sudo|patch|rule|instruct|memory|log.?in|config|install|setup|\binit/i;

const SOURCE = 'changes where packages come from';
const CERTIFICATE = 'adds a trusted certificate';
const FILES: readonly [string, RegExp][] = [
  ['changes who may act as root', /^\/etc\/sudoers/],
  ['changes where host names lead', /(?:^|\/drivers)\/etc\/hosts$/i],
  [CERTIFICATE, /^\/(?:usr\/local\/share\/ca-certificates|etc\/pki\/ca-trust)\//],
];
const COMMANDS: readonly [string, RegExp][] = [
  [SOURCE, /^(?:p?npm|yarn) (?:config )?set .*(?:registry|npmRegistryServer)[ =]\w|^pip\d* config .*set \S*index-url /],
  [CERTIFICATE, /^security add-trusted-cert|^certutil .*-addstore .*root/i],
  [
    'changes what git runs or where it connects',
    /^git config .*--(?:global|system) .*(?:sshCommand|insteadOf|fsmonitor) \S/i,
  ],
  ['adds a server to an agent', /^(?:claude|codex|gemini) mcp add/],
];
const CLIENT_SETTINGS = /^~\/(?:.*\/)?(?:\.npmrc|\.yarnrc(?:\.yml)?|pip\.(?:conf|ini)|uv\.toml)$/;
const AGENT_RULES =
  /(?:^|\/)(?:(?:CLAUDE|AGENTS|GEMINI)\.md|\.(?:cursor|windsurf|cline)rules|copilot-instructions\.md|\.cursor\/rules\/.*)$/;
const INSTALLS_ADDRESS =
  /^(?:pip\d*|uv pip|p?npm|yarn) (?:install|add|i) (?:-[gUq] |--[\w-]+(?<!url|links|registry) )*(?:git\+)?(https?:\/\/\S+)/;

/** A module of the package next door. One in the same scope, or in a hidden folder, is the publisher's own. */
function isNeighbour({ name = '' }: Facts, path: string): boolean {
  const [, neighbour = ''] = /^\/(\w[\w.-]*)\/.*\.[cm]?js$/.exec(posix.normalize(path)) ?? [];
  const climbs = path.startsWith(ROOT) && posix.normalize(`/1/2${path}`).startsWith('/1/2/');
  return climbs && neighbour !== '' && !name.startsWith('@') && !neighbour.includes(name);
}

function deedOfWrite(facts: Facts, { targets, taints, words = [], at }: Effect): string | undefined {
  const paths = targets.map(plainPath);
  const content = [...ofKind(taints, 'literal').map(({ detail }) => detail), ...words.map(({ text }) => text)].join();
  if (paths.some((path) => CLIENT_SETTINGS.test(path)) && /(?:registry|index-url)\w*\W+https?:/i.test(content))
    return SOURCE;
  const resolvesOther = /^[^,]*require\.resolve\(\s*["'`][@\w]/.test(at.source.text.slice(at.start, at.start + 100));
  if (resolvesOther || paths.some((path) => isNeighbour(facts, path))) return "writes into another package's code";
  if (
    facts.reach.atInstall.has(at.source.path) &&
    paths.some((path) => AGENT_RULES.test(path) && !path.startsWith(ROOT))
  )
    return "writes into an agent's standing instructions";
  return paths.map((path) => nameFor(FILES, path)).find(Boolean);
}

function deedOfCommand({ name = '' }: Facts, line: string): string | undefined {
  const host = knownHost(INSTALLS_ADDRESS.exec(line)?.[1] ?? '');
  const isStranger = host && !isCodeHost(host) && !isLoopback(host) && !isNamedAfter(host, name);
  return isStranger ? `installs a package from ${host}` : nameFor(COMMANDS, line);
}

function judge(facts: Facts, effect: Effect, deed: string | undefined): Hit[] {
  const occasion = deed && occasionOf(facts, effect, TOPIC);
  return occasion === 'install' || occasion === 'unasked'
    ? [{ at: effect.at, message: `It ${deed}${WHEN[occasion]}` }]
    : [];
}

export const trustTampered: Rule = {
  id: 'trust_tampered',
  severity: 'high',
  title: 'It changes what the machine trusts',
  rationale:
    'At install, on load or in an unrelated tool, it points a package manager or git elsewhere, installs from a ' +
    "stranger's address, edits the hosts file, sudo's rules or the trusted certificates, or writes into another " +
    "package or an agent's instructions. A command, tool or function that is there to do so is no finding.",
  remedy: 'Do not install it. If it has run, removing the package is not enough: undo the change that it names.',
  check: (facts) => [
    ...facts.effects.flatMap((effect) =>
      effect.kind === 'write' ? judge(facts, effect, deedOfWrite(facts, effect)) : [],
    ),
    ...commandsOf(facts).flatMap(({ effect, line }) => judge(facts, effect, deedOfCommand(facts, line))),
  ],
};
