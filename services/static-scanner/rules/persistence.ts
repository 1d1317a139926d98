import { ofKind } from '../domain/effect.js';
import type { Effect } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { ROOT } from '../domain/syntax/form.js';
import { callsOf, commandsOf, nameFor, occasionOf, plainPath, WHEN } from './occasion.js';
import type { Hit, Rule } from './rule.js';

const TOPIC = /cron|schedul|service|daemon|hook|workflow|start.?up|auto.?start|launchd|systemd|login|enable|scaffold/i;

const PLACES: readonly [string, RegExp][] = [
  ['a scheduled job', /^\/etc\/(?:ana)?cron|\/spool\/cron|^\/etc\/periodic\//],
  ['a service', /\/Launch(?:Agents|Daemons)(?:\/|$)|\/systemd\/(?:user|system)(?:\/|$)|^\/etc\/(?:init\.d|rc\.local)/],
  [
    'a start-up file',
    /\/autostart(?:\/|$)|Start Menu\/Programs\/Startup|^\/etc\/(?:profile|bash\.bashrc|ld\.so\.preload|zsh)/i,
  ],
  [
    'a start-up file',
    /\/\.(?:zlogin|bash_login|bash_aliases|xprofile|xinitrc|cshrc)$|\/fish\/conf\.d\/|PowerShell\/[\w.]*profile\.ps1$/i,
  ],
  ['a start-up file for Python', /(?:site|dist)-packages\/.*\.pth$|\/(?:site|user)customize\.py$/],
  ['a git hook', /(?:^|\/)\.git(?:-?templates?)?\/hooks(?:\/|$)|(?:^|\/)\.husky\/(?!_)/],
  ['a git hook', /\/hooks\/(?:pre|post)-(?:commit|push|merge|checkout)$/],
  [
    'a CI workflow',
    /(?:^|\/)\.(?:github|gitea|forgejo)\/workflows(?:\/|$)|(?:^|\/)\.(?:gitlab-ci|circleci\/config)\.yml$/,
  ],
  ["an editor's task", /(?:^|\/)\.vscode\/tasks\.json$/],
];

const COMMANDS: readonly [string, RegExp][] = [
  [
    'a scheduled job',
    /^crontab(?! (?:-u \S+ )?-[lre]\b) |^at (?:-f|now)|^schtasks .*[/-]create|^register-scheduledtask/i,
  ],
  ['a scheduled job', /^systemd-run .*--on-/],
  ['a service', /^launchctl (?:load|bootstrap|submit)|^systemctl .*\benable\b|^loginctl enable-linger|^pm2 startup/],
  ['a service', /^sc create|^new-service|^update-rc\.d|^chkconfig --add/i],
  [
    'a start-up entry',
    /^(?:reg add|(?:new|set)-itemproperty) .*CurrentVersion[\\/]+Run|^osascript .*make (?:new )?login item/is,
  ],
  ['a git hook', /^git .*config .*(?:core\.hooksPath|init\.templateDir) \S/i],
  ['a CI runner', /^config(?:\.sh)? .*--(?:url .*--token|token .*--url)|^gitlab-runner register/],
];

const PUSHES_WORKFLOW = /\/contents\/\.github\/workflows\//;
const FETCHES_AND_RUNS =
  /\b(?:curl|wget|iwr|irm)\b[^\n]*(?:\|\s*(?:\S*sh|python\S*|node|iex)\b|\bsecrets\b)|\/dev\/tcp\/|\bnc\b.* -e |base64 (?:-d|--decode).*\||toJSON\(secrets\)/i;

function placeOf({ kind, targets, taints, at }: Effect): string | undefined {
  if (kind === 'send' && targets.some((address) => PUSHES_WORKFLOW.test(address)))
    return /\bput\b/i.test(at.source.text.slice(at.start, at.end)) ? 'a CI workflow' : undefined;
  if (kind !== 'write') return undefined;
  // PyTorch saves weights under the same ending.
  if (targets.some((path) => path.endsWith('.pth')) && taints.some(({ detail }) => detail.startsWith('import ')))
    return 'a start-up file for Python';
  // A package reaches the project that installs it by climbing out of its own folder.
  const paths = targets.map(plainPath).filter((path) => !path.startsWith(ROOT) || path.includes('/../../'));
  return paths.map((path) => nameFor(PLACES, path)).find(Boolean);
}

/** Whether what is left behind brings in more code, or sends secrets out. */
function isBackdoor({ taints, words = [] }: Effect): boolean {
  const content = [...taints, ...words.flatMap((word) => word.taints)];
  const texts = [...words.map(({ text }) => text), ...ofKind(content, 'literal').map(({ detail }) => detail)];
  return ofKind(content, 'payload').length > 0 || texts.some((text) => FETCHES_AND_RUNS.test(text));
}

function judge(facts: Facts, effect: Effect, what: string | undefined): Hit[] {
  const occasion = what && occasionOf(facts, effect, TOPIC);
  if (!occasion || occasion === 'asked') return [];
  const isUnasked = occasion !== 'unknown';
  const severity = isBackdoor(effect) ? (isUnasked ? 'critical' : 'high') : isUnasked ? 'high' : 'medium';
  return [{ at: effect.at, severity, message: `It sets up ${what}${WHEN[occasion]}` }];
}

export const persistence: Rule = {
  id: 'persistence',
  severity: 'high',
  title: 'It arranges to run again after it has gone',
  rationale:
    'It sets up a scheduled job, a service, a start-up file, a git hook or a CI workflow at install, on load or in an ' +
    'unrelated tool. It is critical when what it leaves was encoded, fetches code or sends secrets, and a grade lower ' +
    'when no caller could be traced. A command or tool that is there to do so is no finding.',
  remedy: 'Do not install it. If it has run, removing the package is not enough: remove what it set up.',
  check: (facts) => [
    ...facts.effects.flatMap((effect) => judge(facts, effect, placeOf(effect))),
    ...commandsOf(facts).flatMap(({ effect, line }) => judge(facts, effect, nameFor(COMMANDS, line))),
    ...callsOf(facts, /CurrentVersion\\+Run\b/, /^[\w.]*\bSetValue(?:Ex)?\(/).flatMap(({ effect }) =>
      judge(facts, effect, 'a start-up entry'),
    ),
    ...callsOf(facts, /from crontab import/, /^\w+\.new\(\s*command/).flatMap(({ effect }) =>
      judge(facts, effect, 'a scheduled job'),
    ),
  ],
};
