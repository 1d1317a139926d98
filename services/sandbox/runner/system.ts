import { execFileSync } from 'node:child_process';

/** Runs one of the system's own programs to set the sandbox up. Its complaint becomes the error. */
export function system(program: string, args: readonly string[], input = ''): void {
  execFileSync(program, args, { input, stdio: ['pipe', 'ignore', 'pipe'] });
}
