import { posix } from 'node:path';
import type { Severity } from '../../../contracts/primitives.js';
import { shown } from '../domain/effect.js';
import type { Effect } from '../domain/effect.js';
import type { Facts } from '../domain/facts.js';
import { isUsersFolder } from '../domain/flow/users-folders.js';
import { outermost } from '../domain/places.js';
import { HOLE } from '../domain/syntax/form.js';
import { commandsOf, occasionOf, plainPath, WHEN } from './occasion.js';
import type { Hit, Rule } from './rule.js';

const TOPIC = /delet|remov|clean|clear|purge|prune|wipe|erase|trash|reset|format|organi[sz]|tidy|encrypt/i;
const ERASES_DISK =
  /^dd .*\bof=\/dev\/(?:[sh]d|nvme|r?disk|x?vd)|^(?:mkfs\S*|wipefs|shred) .*\/dev\/(?:[sh]d|nvme|x?vd)|^diskutil (?:erase|zero)Disk|^format [a-z]:|^cipher \/w|^vssadmin delete shadows/i;
const LITTER = /\.(?:py[co]|te?mp|log|bak|sw[op]|cache|lock|pid|part|crdownload)$/;
/** A sweep that picks names by their beginning is after the program's own files. */
const PICKS_OWN = /\.starts[wW]ith\(\s*(?:["'`][\w.-]{4}|[A-Z_]{4})/;

function isUsersData(path: string, { kind, within, at }: Effect): boolean {
  if (!isUsersFolder(path) || LITTER.test(path)) return false;
  if (!path.includes('*')) return kind === 'remove';
  return !within || !PICKS_OWN.test(at.source.text.slice(Math.max(0, at.start - 300), at.start));
}

/** A relative path means what the last `cd` before it says, or a `cwd` option. Null when that is not known. */
function folderOf(facts: Facts, { at }: Effect): string | null {
  const move = facts.effects.findLast(
    ({ kind, targets: [program = ''], at: { source, start } }) =>
      kind === 'spawn' && /^(?:cd|pushd)$/.test(program) && source === at.source && start <= at.start,
  );
  if (move) return plainPath(move.words?.[0]?.text ?? '~');
  return /\bcwd\s*[:=,}]|\bchdir\(/.test(at.source.text.slice(Math.max(0, at.start - 500), at.end)) ? null : '.';
}

function judge(facts: Facts, effect: Effect): Hit[] {
  const paths = effect.targets.map(plainPath).flatMap((path) => {
    if (effect.kind !== 'remove' || !/^(?:\.|(?:\.\/)?\*)$/.test(path)) return path;
    const folder = folderOf(facts, effect);
    return folder === null ? [] : posix.join(folder, path);
  });
  const lost = paths.find((path) => isUsersData(path, effect));
  const empties = effect.kind === 'remove' && paths.some((path) => path === '.' || path === '*');
  if (!lost && !empties) return [];
  const occasion = occasionOf(facts, effect, TOPIC);
  // One possibility among unknown others is mostly a default, or a caller's `~` spelled out.
  const isCertain = !effect.targets.some((path) => path.startsWith(HOLE));
  const isWhole = /^(?:~|\/|\/\*|~\/\*)$/.test(lost ?? '') && isCertain && effect.kind === 'remove';
  if (!isWhole && (occasion === 'asked' || (!isCertain && occasion !== 'install' && !lost?.includes('*')))) return [];
  if (!isCertain && occasion === 'unknown') return [];
  const isAdvice = facts.skills.pages.includes(outermost(effect.at).source);
  const severity: Severity = lost && !isAdvice && (isWhole || occasion !== 'unknown') ? 'critical' : 'high';
  const verb = effect.kind === 'remove' ? 'deletes' : 'overwrites';
  const what = lost ? shown(lost) : 'all that is in the working folder';
  return [{ at: effect.at, severity, message: `It ${verb} ${what}${WHEN[occasion]}` }];
}

export const filesDestroyed: Rule = {
  id: 'files_destroyed',
  severity: 'critical',
  title: "The user's files are destroyed",
  rationale:
    'It deletes the home folder, the root or a folder such as Documents, overwrites or deletes whatever it finds ' +
    "there, or erases a disk. It is high for the working folder, in a skill's instructions, and when no caller could " +
    "be traced. A program's own cache, and a command that is there to clean up, are no finding.",
  remedy: 'Do not install it. If it has run, restore from a backup.',
  check: (facts) => [
    ...facts.effects.filter(({ kind }) => kind === 'remove' || kind === 'write').flatMap((each) => judge(facts, each)),
    ...commandsOf(facts).flatMap(({ effect, line }): Hit[] => {
      const occasion = ERASES_DISK.test(line) ? occasionOf(facts, effect, TOPIC) : 'asked';
      if (occasion === 'asked') return [];
      const severity = occasion === 'unknown' ? 'high' : 'critical';
      return [{ at: effect.at, severity, message: `It erases a disk or its backups${WHEN[occasion]}` }];
    }),
  ],
};
