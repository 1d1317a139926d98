import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(new URL('cluster.sh', import.meta.url));

function script(...args) {
  return execFileSync('bash', [SCRIPT, ...args], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

/** The programs that a cluster needs and this machine lacks. */
export function missingPrograms() {
  return process.platform === 'win32' ? ['bash'] : script('missing').split('\n').filter(Boolean);
}

/** Starts Postgres and Kafka, and returns the variables that point at them. */
export function startCluster(folder) {
  const lines = script('start', folder).matchAll(/^export (\w+)=(.*)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
}

export function stopCluster(folder) {
  script('stop', folder);
}
