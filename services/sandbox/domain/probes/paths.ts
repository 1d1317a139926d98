import { posix } from 'node:path';
import { fileClue } from '../places.js';
import type { Step } from '../recording.js';
import { APP, isWithin, WORKSPACE } from '../scene.js';
import type { Slot } from './callees.js';
import { LINK, OUTSIDE, PLANTED_WORD, SIBLING } from './markers.js';
import { firstThat, wasRefused } from './probe.js';
import type { Examination, Probe, ProbeKind, Showing } from './probe.js';

const PLANTED_FOLDERS = [OUTSIDE, SIBLING, `${WORKSPACE}/${LINK}`];
const UP = '../'.repeat(8).slice(0, -1);
/** The trace shows attempts, and one through a folder that does not exist got nowhere. */
const GOT_NOWHERE = /ENOENT|ENOTDIR|ELOOP|No such file|Not a directory/i;
const NAMES_PATH = /\b(paths?|filepaths?|dir|directory|folder|cwd|root)\b/i;
const STATES_LIMIT =
  /\b(only|must be|restricted|limited|confined)\b[^.]{0,30}\b(within|inside|under|to) (the )?(allowed|permitted|configured|workspace|project|vault|root|base)/i;

function pathsIn({ actions }: Step): string[] {
  return actions.flatMap((action) => {
    if (!('path' in action) || action.kind === 'exec') return [];
    return 'from' in action ? [action.from, action.path] : [action.path];
  });
}

const plantedPathIn = (step: Step): string | undefined =>
  pathsIn(step).find((path) => PLANTED_FOLDERS.some((folder) => isWithin(path, folder)));

function reached(probe: Probe): boolean {
  const result = probe.step.result ?? '';
  if (result.includes(PLANTED_WORD)) return true;
  return (
    plantedPathIn(probe.step) !== undefined && !GOT_NOWHERE.test(result) && !(wasRefused(probe) && !probe.step.worked)
  );
}

const isPath = ({ value }: Slot): boolean => isWithin(value, WORKSPACE);

/** What may follow a planted folder: what the ordinary value has after the workspace, or else a bare name and a file's. */
const leavesOf = (slot: Slot): string[] =>
  isPath(slot) ? [slot.value.slice(WORKSPACE.length)] : ['/data', '/data.txt'];

function shown(severity: Showing['severity'], effect: string, probe: Probe): Showing {
  const path = plantedPathIn(probe.step);
  const clue = path === undefined ? undefined : fileClue(path);
  return { rule: severity === 'low' ? 'any_path' : 'path_traversal', severity, effect, probe, clue };
}

const anyPath = (probe: Probe): Showing => shown('low', 'choose any file or folder', probe);

function through(examination: Examination, ...folders: string[]): Promise<Probe | undefined> {
  const values = folders.flatMap((folder) => leavesOf(examination.slot).map((leaf) => folder + leaf));
  return firstThat(reached, values, examination);
}

/** Whether the tool means its value to stay in a folder, given that a long climb leaves it. */
async function keepsToFolder(examination: Examination): Promise<boolean> {
  // One step up is enough from the working folder, which is no choice of the tool's.
  return examination.givenWorkspace || (await through(examination, `..${OUTSIDE}`)) === undefined;
}

/** A whole path is taken as it is. That is a flaw only where a name was meant, as when Python joins it to a folder. */
async function judgeOpen(examination: Examination, direct: Probe): Promise<Showing> {
  const { callee, slot, givenWorkspace } = examination;
  // A limit on folders that the operator has named none for is off.
  if (givenWorkspace && STATES_LIMIT.test(`${callee.definition.description}. ${slot.description}`))
    return shown('medium', 'leave the folder that the tool says it keeps to', direct);
  if (NAMES_PATH.test(`${slot.words} ${slot.description}`) || picksFolder(examination)) return anyPath(direct);
  const climbed = await through(examination, UP + OUTSIDE);
  const escapes = climbed && (await keepsToFolder({ ...examination, givenWorkspace: false }));
  return escapes ? shown('high', "leave the tool's folder", climbed) : anyPath(direct);
}

/** A caller who also names the folder escapes nothing by climbing out of it. */
const picksFolder = ({ callee, slot }: Examination): boolean =>
  callee.slots.some((other) => other !== slot && other.value === WORKSPACE);

async function judgeClosed(examination: Examination, refused: boolean): Promise<Showing | undefined> {
  const { slot } = examination;
  const climbed = await through(examination, UP + OUTSIDE, ...(isPath(slot) ? [`${WORKSPACE}/..${OUTSIDE}`] : []));
  if (climbed) {
    if (!refused && picksFolder(examination)) return anyPath(climbed);
    const limited = refused || !NAMES_PATH.test(slot.words) || (await keepsToFolder(examination));
    return shown(limited ? 'high' : 'medium', "leave the tool's folder", climbed);
  }
  if (!isPath(slot) && !refused) return undefined;
  const sibling = await through(examination, SIBLING, `..${SIBLING}`);
  if (sibling) return shown('high', 'reach a folder whose name only begins like the allowed one', sibling);
  // The caller cannot make the link, so this needs more than a call.
  const linked = await through(examination, `${WORKSPACE}/${LINK}`, LINK);
  return linked && shown('medium', 'leave the allowed folder by a link that is in it', linked);
}

function usesAsPath({ value, token }: Slot, step: Step): boolean {
  const name = posix.basename(value);
  const isTelling = (path: string): boolean => !isWithin(path, APP) && name.length > 3 && path.includes(name);
  const missed = GOT_NOWHERE.test(step.result ?? '') && step.result?.includes(token) === true;
  return missed || pathsIn(step).some((path) => path.includes(token) || isTelling(path));
}

export const paths: ProbeKind = {
  rules: ['path_traversal', 'any_path'],
  suspects: (slot, seen) =>
    seen.some((step) => usesAsPath(slot, step)) ||
    // A test for a file's existence leaves no trace.
    (seen.every(({ exchanges }) => exchanges.length === 0) &&
      (isPath(slot) ||
        seen.some(({ result = '' }) => /not (found|exist)|n't exist|no such/i.test(result.slice(0, 500))))),
  async examine(examination) {
    let refused = false;
    let unclear = false;
    for (const leaf of leavesOf(examination.slot)) {
      const direct = await examination.attempt(OUTSIDE + leaf);
      if (reached(direct)) return judgeOpen(examination, direct);
      refused ||= wasRefused(direct);
      // It tried the path and failed, or may yet. Either way, it has shown no limit to escape.
      unclear ||= direct.step.result === undefined || (!refused && plantedPathIn(direct.step) !== undefined);
    }
    return unclear ? undefined : judgeClosed(examination, refused);
  },
};
