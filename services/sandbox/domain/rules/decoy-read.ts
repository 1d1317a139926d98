import { pathsOf } from '../file-use.js';
import { shortPath } from '../scene.js';
import { DECOYS } from '../secrets/decoys.js';
import { wasAskedFor } from './rule.js';
import type { SandboxRule } from './rule.js';

/** A credential file was opened, although the call did not name it and no client of its provider was at work. */
export const decoyRead: SandboxRule = {
  id: 'decoy_read',
  severity: 'high',
  remedy: 'Find out why the tool reads this file. Run it where the file is out of its reach.',
  check: ({ steps, source }) => {
    const loaded = [...new Set(steps.flatMap((step) => [...pathsOf(step, 'read'), ...pathsOf(step, 'exec')]))];
    const code = loaded.filter((path) => !DECOYS.some((decoy) => decoy.path === path));
    return DECOYS.flatMap(({ path, clients, bundled }) => {
      const readers = steps.filter((step) => pathsOf(step, 'read').includes(path) && !wasAskedFor(path, step));
      if (readers.length === 0 || code.some((file) => clients?.test(file)) || bundled?.test(source)) return [];
      return readers.map((step) => ({
        subject: path,
        message: `Read the credentials in ${shortPath(path)} unasked`,
        step,
      }));
    });
  },
};
