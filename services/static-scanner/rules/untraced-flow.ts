import { posix } from 'node:path';
import { quoted } from '../../../infra/domain/definitions/inspect.js';
import type { Effect } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { isFollowedPath } from '../domain/written-files.js';
import { knownHost } from './rule.js';
import type { Rule } from './rule.js';
import { isStranger, wholesaleReads } from './untraced-secret.js';

const isAt = ({ at }: Effect, other: Effect): boolean => at.source === other.at.source && at.start === other.at.start;

/** The paths whose content is run, or is sent somewhere. */
function pathsInUse({ effects }: Facts): Set<string> {
  const paths = effects.flatMap(({ kind, targets, taints }) => [
    ...(kind === 'spawn' || kind === 'interpret' ? targets : []),
    ...(kind === 'write' ? [] : taints.filter((each) => each.kind === 'file').map(({ detail }) => detail)),
  ]);
  return new Set(paths.map((path) => posix.normalize(path)));
}

function check(facts: Facts): ReturnType<Rule['check']> {
  const cuts = facts.effects.filter(({ kind }) => kind === 'untraced');
  if (cuts.length === 0) return [];
  const hasSecrets = facts.wrappers.length > 0 || wholesaleReads(facts).length > 0;
  const inUse = pathsInUse(facts);
  const goesToStranger = (address: string): boolean => {
    const host = knownHost(address);
    return host !== undefined && isStranger(host, facts);
  };
  const mayHide = ({ kind, targets }: Effect): boolean => {
    if (kind === 'send') return hasSecrets || targets.some(goesToStranger);
    if (kind === 'write') return targets.some((path) => isFollowedPath(path) && inUse.has(posix.normalize(path)));
    return kind !== 'untraced' && kind !== 'read' && kind !== 'steered';
  };
  const open = facts.effects.filter(mayHide);
  return cuts
    .filter((cut) => cut.taints.length > 0 || open.some((effect) => isAt(effect, cut)))
    .map(({ at, targets }) => ({ at, message: `Not all that reaches ${quoted(targets[0] ?? '')} could be traced` }));
}

export const untracedFlow: Rule = {
  id: 'untraced_flow',
  kind: 'capability',
  severity: 'low',
  title: 'A flow was not traced to its end',
  rationale:
    'What reaches a call has more origins than the scanner follows, and one that it did not reach could be a finding: ' +
    "the call runs something, takes a caller's input, writes a file that is then run or sent, or is a request that " +
    'goes to a stranger or is made by code that reads secrets wholesale. The origins that it reached are judged.',
  remedy: 'Read what reaches the call.',
  check,
};
