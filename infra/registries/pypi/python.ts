import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';

const Python = z.object({
  executable: z.string(),
  prefix: z.string(),
  /** Such as `3.12.4`. */
  version: z.string(),
  /** The version of glibc or macOS, which decides the wheels that fit. Empty on musl and Windows. */
  system: z.string(),
  hasPip: z.boolean(),
});
export type Python = z.infer<typeof Python>;

const DESCRIBE = `
import importlib.util, json, platform, sys
print(json.dumps({
  "executable": sys.executable, "prefix": sys.prefix, "version": "%d.%d.%d" % sys.version_info[:3],
  "system": platform.mac_ver()[0] or platform.libc_ver()[1], "hasPip": importlib.util.find_spec("pip") is not None}))`;

async function describe(): Promise<Python | null> {
  for (const command of ['python3', 'python']) {
    try {
      // -I keeps the working folder off the module path: it may be a tool that is being checked.
      const { stdout } = await promisify(execFile)(command, ['-I', '-c', DESCRIBE], { timeout: 30_000 });
      return Python.parse(JSON.parse(stdout));
    } catch {
      continue;
    }
  }
  return null;
}

let found: Promise<Python | null> | undefined;

/** The Python 3 on PATH, which trees are resolved for, or null if there is none. */
export function findPython(): Promise<Python | null> {
  return (found ??= describe());
}
