import { obstacleIn } from '../../domain/causes.js';
import type { Hook } from '../../domain/launch/package-facts.js';
import { LIMITS } from '../../domain/limits.js';
import { execute } from './bench.js';
import type { Bench, Ending } from './bench.js';

const SHORTEST_SHARE_MS = 4000;
const LACKS_BUILD_TOOLS = /gyp|compiler|backend|No module named/i;

async function runHook(bench: Bench, hook: Hook, wallMs: number): Promise<Ending & { usedNetwork: boolean }> {
  const { command, cwd, env, dependency } = hook;
  const step = bench.cell.begin({ phase: 'install', name: null, dependency });
  const ending = await execute(bench, command, { wallMs, idleMs: LIMITS.idleMs, cwd, env });
  return { ...ending, usedNetwork: step.lookups.length > 0 };
}

export async function install(bench: Bench): Promise<void> {
  const { facts, progress, fairTrial, again } = bench;
  const end = performance.now() + LIMITS.installMs;
  for (const [index, hook] of facts.hooks.entries()) {
    // One long compilation must not keep the other hooks from being seen.
    const share = (end - performance.now()) / Math.min(facts.hooks.length - index, 2);
    const { exitCode, output, timedOut, usedNetwork } = await runHook(bench, hook, Math.max(share, SHORTEST_SHARE_MS));
    if (!timedOut) again.push(() => runHook(bench, hook, LIMITS.callMs));
    if (exitCode === 0) continue;

    const whose = hook.dependency ? `The install hook of ${hook.dependency.name}` : 'Its install hook';
    if (exitCode === undefined) progress.hinder('resource_limit', `${whose} did not finish in time.`);
    const obstacle = obstacleIn(output, `${whose} failed`);
    const excused =
      exitCode === undefined || usedNetwork || obstacle.cause !== 'unknown' || LACKS_BUILD_TOOLS.test(output);
    progress.install ??= { ...obstacle, ownFault: fairTrial && !hook.dependency && !excused };
  }
}
