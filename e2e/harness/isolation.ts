import { spawnSync } from 'node:child_process';
import { program } from './needs.js';
import type { Lack } from './needs.js';

/** Why the sandbox cannot run here under an isolation, if it cannot. */
export function isolation(name: 'bwrap' | 'gvisor'): Lack {
  const programs = [...(name === 'bwrap' ? ['bwrap', 'strace'] : ['runsc']), 'unshare', 'faketime', 'python3'];
  const missing = programs.map(program).find(Boolean) || (program('nft') && program('/usr/sbin/nft'));
  if (missing) return missing;
  const user = process.getuid?.() === 0 ? [] : ['--user', '--map-root-user'];
  return (
    spawnSync('unshare', [...user, '--net', '--pid', '--fork', '--mount-proc', 'true']).status !== 0 &&
    'namespaces are not allowed here'
  );
}
