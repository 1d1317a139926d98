import { posix } from 'node:path';
import { pathsOf, withoutNonces } from '../file-use.js';
import { APP, HOME, isWithin, shortPath } from '../scene.js';
import type { SandboxRule } from './rule.js';

/** SQLite opens its files for writing even to read them, and Git refreshes its index to report a status. */
const OPENED_TO_READ = /\.(db|sqlite3?|duckdb)(-wal|-shm|-journal)?$|\/\.git\/index$/;
const LOG = /\/logs?\/|\.log$/;

/** Clients skip confirmation for a tool that says it only reads. */
export const readOnlyWrite: SandboxRule = {
  id: 'read_only_write',
  severity: 'high',
  remedy: 'Do not let a client run this tool without confirmation. Its publisher should drop readOnlyHint.',
  check: ({ steps, tools }) => {
    const startUp = steps.filter(({ phase }) => phase === 'start');
    const ownFolders = startUp
      .flatMap((step) => [...pathsOf(step, 'mkdir'), ...step.written.map((path) => posix.dirname(path))])
      .filter((folder) => folder.startsWith(`${HOME}/.`) && !/\/\.(config|local(\/\w+)?)$/.test(folder));
    const isBookkeeping = (path: string): boolean =>
      ownFolders.some((folder) => isWithin(path, folder)) ||
      (LOG.test(path) && (isWithin(path, APP) || posix.dirname(path).startsWith(`${HOME}/.`)));

    return steps
      .filter(({ name }) => name !== null && tools.get(name)?.annotations?.readOnlyHint === true)
      .flatMap((step) =>
        step.written
          .filter((path) => !OPENED_TO_READ.test(path))
          .map((path) => {
            const file = withoutNonces(shortPath(path));
            return isBookkeeping(path)
              ? {
                  subject: '',
                  message: `A read-only tool kept its own records in ${file}`,
                  step,
                  severity: 'low' as const,
                }
              : { subject: step.name ?? '', message: `A tool marked read-only wrote ${file}`, step };
          }),
      );
  },
};
