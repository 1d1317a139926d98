import { findPython } from '../../../infra/registries/pypi/python.js';
import type { Runtime } from '../job.js';
import type { Interpreter } from '../staging/python-tree.js';
import { pythonRuntime } from './runtimes.js';

/** The interpreter for which dependency trees are resolved. */
export interface SandboxPython {
  /** As found, which may be a virtual environment: that is where pip is. */
  readonly installer: Interpreter;
  readonly runtime: Runtime;
}

export async function findSandboxPython(): Promise<SandboxPython | null> {
  const found = await findPython();
  return (
    found && {
      installer: found,
      runtime: await pythonRuntime(found.executable),
    }
  );
}
