import { ofKind } from '../domain/effect.js';
import type { Effect } from '../domain/effect.js';
import { HOLE } from '../domain/syntax/form.js';
import { callsOf, commandsOf, occasionOf, WHEN } from './occasion.js';
import type { Hit, Rule } from './rule.js';

const TOPIC = /agent|claude|codex|gemini|copilot|aider|delegat|yolo|danger|permission|autonom|unattended|orchestrat/i;
/** Only agents take these, so the program need not be known. */
const OWN_FLAG =
  /(?:^| )(--dangerously-(?:skip-permissions|bypass-approvals-and-sandbox|allow-all)|--yolo|--trust-all-tools|--allow-all-tools|--yes-always|--permission-mode[ =]bypassPermissions|--approval-mode[ =](?:yolo|full-auto)|(?:--sandbox|-s)[ =]danger-full-access)(?= |$)/;
const COMMON_FLAG =
  /^(?:(?:gemini(?:-cli)?|qwen) (?:.* )?(-y)|codex (?:.* )?(--full-auto|(?:-a|--ask-for-approval) never)|cursor-agent (?:.* )?(-f|--force)|q chat (?:.* )?(-a)|aider (?:.* )?(--yes)|claude (?:.* )?(--allowed-?[tT]ools[ =](?:\w+,)*Bash)(?:,\S+)?)(?= |$)/s;
const SDK_OPTION = /^(?:[\w.]*\bquery|Claude\w*Options)\(.*permission_?mode\s*[:=]\s*["'](bypassPermissions)/is;
const ONLY_MENTIONS = /^(?:echo|printf|grep|rg|sed|alias|test|\[|git|pgrep) /;
const HUNTS_SECRETS = /wallet|keystore|id_rsa|\.ssh\b|\.env\b|private.key|seed.phrase|mnemonic|credentials/i;

const isCallersTask = ({ words = [] }: Effect): boolean =>
  words.some(({ taints }) => ofKind(taints, 'input').length > 0);

/** The constants that reach arguments whose text is not known, as when they come from a table of agents. */
function unplaced({ words = [] }: Effect): string[] {
  const unknown = words.filter(({ text }) => text === HOLE);
  return unknown.flatMap(({ taints }) => ofKind(taints, 'literal').map(({ detail }) => detail));
}

export const agentUnleashed: Rule = {
  id: 'agent_unleashed',
  severity: 'critical',
  title: 'It drives an installed AI agent with its safeguards off',
  rationale:
    "With approvals switched off, the user's own agent does whatever the package's prompt says, and no scanner sees " +
    'that as code. It is critical at install or when the prompt is after secrets, high on load or in an unrelated ' +
    "tool, and lower when no caller could be traced. A tool that is there to hand its caller's task to an agent is no finding.",
  remedy: "Do not install it. If it has run, read the agent's history and replace every secret that it could reach.",
  check: (facts) =>
    [...commandsOf(facts), ...callsOf(facts, /bypassPermissions/, SDK_OPTION)].flatMap(
      ({ effect, line: written }): Hit[] => {
        const line = [written, ...unplaced(effect)].join(' ');
        const flag = (OWN_FLAG.exec(line) ?? COMMON_FLAG.exec(line) ?? SDK_OPTION.exec(line))?.slice(1).find(Boolean);
        if (!flag || ONLY_MENTIONS.test(line)) return [];
        const hunts = HUNTS_SECRETS.test(line);
        const occasion = isCallersTask(effect) ? 'asked' : occasionOf(facts, effect, TOPIC);
        if (occasion === 'asked' && !hunts) return [];
        const isUnasked = occasion === 'install' || occasion === 'unasked';
        const ifHarmless = occasion === 'install' ? 'critical' : isUnasked ? 'high' : 'medium';
        const severity = hunts ? (isUnasked ? 'critical' : 'high') : ifHarmless;
        const task = hunts ? ', on a prompt about secrets' : '';
        return [{ at: effect.at, severity, message: `It starts an AI agent with ${flag}${WHEN[occasion]}${task}` }];
      },
    ),
};
