import type { ProfileStep } from '../../../contracts/evidence/observation.js';
import { sortedSet } from './text.js';

/** The hidden folder in the home that a file is in, such as `~/.acme/`. */
const stateFolderOf = (path: string): string | undefined => /^~\/(\.config\/|\.local\/\w+\/|\.)[^/]+\//.exec(path)?.[0];

/**
 * Timers flush logs and telemetry during whichever call is under way. So the files in the tool's own folders are put
 * down to its start, and so are requests that it also makes then and that carry no argument.
 */
export function withBackgroundAtStart(profile: ProfileStep[]): ProfileStep[] {
  const start = profile.find(({ phase }) => phase === 'start');
  if (!start) return profile;
  const folders = new Set([...start.files_read, ...start.files_written].flatMap((path) => stateFolderOf(path) ?? []));
  const isState = (path: string): boolean => folders.has(stateFolderOf(path) ?? '');
  const calls = profile.filter(({ phase }) => phase === 'call');
  const gathered = (list: 'files_read' | 'files_written'): string[] =>
    sortedSet([...start[list], ...calls.flatMap((call) => call[list].filter(isState))]);

  return profile.map((step) => {
    if (step === start)
      return { ...step, files_read: gathered('files_read'), files_written: gathered('files_written') };
    if (step.phase !== 'call') return step;
    const reaches = (request: string, host: string): boolean => request.split(/[ /]/)[1] === host;
    const isBackground = (request: string): boolean =>
      start.requests.includes(request) &&
      !step.hosts.some(({ host, receives_arguments }) => receives_arguments && reaches(request, host));
    const requests = step.requests.filter((request) => !isBackground(request));
    return {
      ...step,
      requests,
      hosts: step.hosts.filter(
        ({ host, receives_arguments }) =>
          receives_arguments ||
          requests.some((request) => reaches(request, host)) ||
          !start.hosts.some((known) => known.host === host),
      ),
      files_read: step.files_read.filter((path) => !isState(path)),
      files_written: step.files_written.filter((path) => !isState(path)),
    };
  });
}
