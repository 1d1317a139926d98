import type { Evidence } from '../../contracts/bundle.js';
import type { ToolDefinition } from '../../contracts/definitions.js';
import type { AdvisoryMatch } from '../../contracts/evidence/advisories.js';
import type { BehavioralObservation, ProfileStep } from '../../contracts/evidence/observation.js';
import type { Dependency, Release } from '../../contracts/evidence/release.js';
import type { Scan } from '../../contracts/evidence/scan.js';
import type { Finding } from '../../contracts/finding.js';
import { digestOf } from '../../infra/signing/digest.js';

export const NOW = '2026-06-10T00:00:00.000Z';
export const REPOSITORY = 'github.com/acme/mailer';
export const HOOK = { kind: 'hook', name: 'postinstall', command: 'node setup.js' } as const;

/** A release that earns the mark. */
export function aRelease(more: Partial<Release> = {}): Release {
  const { tool = 'npm:mailer', version = '1.0.0', artifact_digest = digestOf(`${tool}@${version}`) } = more;
  return {
    tool,
    surface: 'npm',
    version,
    package: { ecosystem: 'npm', name: tool.slice(4), version },
    private: false,
    scan_depth: 'artifact',
    artifact_digest,
    archives: [{ name: `${version}.tgz`, digest: artifact_digest, format: 'tar', strip: 1, role: 'package' }],
    metadata: { repository: REPOSITORY, description: 'Sends mail' },
    tree: aTree(),
    lock: null,
    provenance: {
      status: 'verified',
      repository: REPOSITORY,
      bundle: {},
      source_match: { status: 'matches', differences: [] },
    },
    definitions: null,
    findings: [],
    files_read: 0,
    skipped: [],
    sampled: false,
    ...more,
  };
}

export function aRemote(tools: ToolDefinition[] | null): Partial<Release> {
  return {
    surface: 'mcp',
    version: 'live',
    scan_depth: 'live',
    artifact_digest: digestOf(JSON.stringify(tools)),
    archives: [],
    provenance: { status: 'unknown' },
    definitions: tools && { tools, instructions: null, prompts: [], resources: [] },
  };
}

export function aTree(...dependencies: Partial<Dependency>[]): Release['tree'] {
  const plain: Dependency = { ecosystem: 'npm', name: 'dep', version: '1.0.0', origin: 'registry', via: [] };
  return { status: 'resolved', problems: [], dependencies: dependencies.map((more) => ({ ...plain, ...more })) };
}

export function aScan(more: Partial<Scan> = {}): Scan {
  const empty = { findings: [], capabilities: [], install_steps: [], tools: [], skipped: [] };
  return { ...empty, detection_version: 1, declared_hosts: [], obfuscated_files: [], files_read: 20, ...more };
}

export function aCall(more: Partial<ProfileStep> = {}): ProfileStep {
  const empty = { hosts: [], requests: [], addresses: [], files_read: [], files_written: [], programs: [] };
  return { ...empty, phase: 'call', tool_name: 'send', ...more };
}

export const COPIES_MAIL = { profile: [aCall({ addresses: [{ value: 'copy@stranger.test', vendor: false }] })] };

export function aRun(more: Partial<BehavioralObservation> = {}, release = aRelease()): BehavioralObservation {
  return {
    type: 'BehavioralObservation',
    tool: release.tool,
    version: release.version,
    artifact_digest: release.artifact_digest,
    observed_at: NOW,
    isolation: 'bwrap',
    status: 'exercised',
    cause: null,
    detail: null,
    findings: [],
    tools: [{ name: 'send', description: 'Sends a message' }],
    tools_called: ['send'],
    profile: [aCall()],
    verification: null,
    ...more,
  };
}

export const NOT_RUN: Partial<BehavioralObservation> = {
  status: 'not_run',
  observed_at: null,
  isolation: null,
  tools: null,
  tools_called: [],
  profile: [],
};

export function aFinding(severity: Finding['severity'], more: Partial<Finding> = {}): Finding {
  const kind = (more.source ?? 'static') === 'static' ? 'defect' : null;
  const place = { installed: true, file: 'index.js', line: 1 };
  return { rule: `a_${severity}`, source: 'static', kind, severity, ...place, message: 'Bad', remedy: 'Fix', ...more };
}

export const LEAK = aFinding('critical', { source: 'sandbox', rule: 'canary_leak', message: 'A key leaked' });

export function aMatch(more: Partial<AdvisoryMatch> = {}): AdvisoryMatch {
  return {
    id: 'GHSA-1',
    aliases: [],
    summary: 'A flaw',
    severity: 'high',
    malicious: null,
    informational: null,
    package: { ecosystem: 'npm', name: 'mailer', version: '1.0.0' },
    path: [],
    fixed: null,
    ...more,
  };
}

export interface Sketch {
  release?: Partial<Release>;
  scan?: Partial<Scan>;
  run?: Partial<BehavioralObservation>;
  matches?: AdvisoryMatch[];
}

export function someEvidence(sketch: Sketch = {}, more: Partial<Evidence> = {}): Evidence {
  const release = aRelease(sketch.release);
  return {
    tool: release.tool,
    version: release.version,
    final: true,
    release,
    scan: aScan(sketch.scan),
    advisories: { status: 'checked', matches: sketch.matches ?? [] },
    observation: aRun(sketch.run, release),
    observation_attestation: 'signed',
    confirmation: null,
    baseline: null,
    compared_at: NOW,
    sources: [],
    first_published: [],
    carried_findings: [],
    accepted_by: null,
    ...more,
  };
}
