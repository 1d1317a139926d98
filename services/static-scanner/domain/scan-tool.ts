import type { Archive } from '../../../contracts/evidence/release.js';
import type { Scan } from '../../../contracts/evidence/scan.js';
import { inspectTool } from '../../../infra/definitions/inspect.js';
import type { PackageFile } from './package/file.js';
import { emptyScan } from './report.js';
import type { Subject } from './subject.js';

export interface Part {
  readonly role: Archive['role'] | null;
  readonly files: readonly PackageFile[];
}

export function scanTool(subject: Subject, parts: readonly Part[], announce: (path: string) => void): Scan {
  const tools = subject.definitions?.tools ?? [];
  const scan = { ...emptyScan(), tools, findings: tools.flatMap(inspectTool), files_read: tools.length };
  for (const file of parts.flatMap(({ files }) => files)) {
    announce(file.path);
    const content = file.read();
    if (!('bytes' in content)) continue;
    scan.files_read++;
    if (file.path !== 'package.json') continue;
    const { scripts = {} } = JSON.parse(new TextDecoder().decode(content.bytes)) as {
      scripts?: Record<string, string>;
    };
    for (const name of ['preinstall', 'install', 'postinstall']) {
      const command = scripts[name];
      if (command) scan.install_steps.push({ kind: 'hook', name, command });
    }
  }
  return scan;
}
