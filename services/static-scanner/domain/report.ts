import { DETECTION_VERSION } from '../../../contracts/evidence/scan.js';
import type { Scan } from '../../../contracts/evidence/scan.js';

export function emptyScan(): Scan {
  return {
    detection_version: DETECTION_VERSION,
    findings: [],
    capabilities: [],
    install_steps: [],
    tools: [],
    declared_hosts: [],
    obfuscated_files: [],
    files_read: 0,
    skipped: [],
  };
}

export function unfinishedScan(culprits: ReadonlyMap<string, string>): Scan {
  return { ...emptyScan(), skipped: [...culprits].map(([path, reason]) => ({ path, reason, loaded: true })) };
}
