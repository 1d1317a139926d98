import { RULESET_1 as NUMBERS } from '../../../../contracts/ruleset.js';
import { AWAITING_SANDBOX } from '../../../../contracts/verdict.js';
import type { Decision, SignedVerdict } from '../../../../contracts/verdict.js';
import { gapsIn } from './coverage.js';
import { counted, counts, installSteps, isSevere, oneLine } from './facts.js';
import type { ScoredFacts } from './facts.js';

interface Criterion {
  readonly id: string;
  readonly met: string;
  /** Says what fails it, if anything does. */
  readonly fault: (facts: ScoredFacts) => string | undefined;
}

function artifactFault({ evidence: { release } }: ScoredFacts): string | undefined {
  if (release.surface !== 'npm' && release.surface !== 'pypi') return 'only npm and PyPI packages can be certified';
  return release.scan_depth === 'artifact' ? undefined : 'the published artifact was not scanned';
}

function provenanceFault({ evidence: { release } }: ScoredFacts): string | undefined {
  const { status, detail, repository = 'an unnamed repository' } = release.provenance;
  const declared = release.metadata.repository;
  if (status === 'absent') return 'it has no build provenance';
  if (status === 'invalid') return `its build provenance does not verify${detail ? `: ${detail}` : ''}`;
  if (status === 'unknown') return `its build provenance could not be checked${detail ? `: ${detail}` : ''}`;
  if (repository === declared) return undefined;
  return `its provenance names ${repository}, but it declares ${declared ?? 'no source'}`;
}

function sourceFault({ evidence }: ScoredFacts): string | undefined {
  const match = evidence.release.provenance.source_match;
  const [step] = installSteps(evidence);
  if (step) return `${step.name} runs at install`;
  if (match?.status === 'matches') return undefined;
  if (match?.status === 'differs') {
    return `it differs from its source in ${match.differences.map(({ path }) => path).join(', ')}`;
  }
  return `it was not compared with its source${match?.detail ? `: ${match.detail}` : ''}`;
}

function findingFault({ findings }: ScoredFacts): string | undefined {
  const worst = findings.find((finding) => counts(finding) && isSevere(finding));
  return worst && `it has a ${worst.severity} finding: ${worst.message}`;
}

/** The verdict is computed from the pinned evidence, so what can fail is evidence that is not this release's. */
function evidenceFault({ evidence: { tool, version, release, observation } }: ScoredFacts): string | undefined {
  if (release.tool !== tool || release.version !== version) return 'the evidence is of another release';
  if (observation && observation.artifact_digest !== release.artifact_digest) return 'the sandbox ran other bytes';
  const { status, bundle } = release.provenance;
  return status === 'verified' && bundle === undefined ? 'the provenance bundle was not kept' : undefined;
}

const CRITERIA: readonly Criterion[] = [
  { id: 'artifact_scanned', met: 'the published artifact was scanned', fault: artifactFault },
  { id: 'provenance_verified', met: 'provenance binds these bytes to the declared source', fault: provenanceFault },
  { id: 'matches_source', met: 'it matches its source, and nothing of its own runs at install', fault: sourceFault },
  { id: 'no_severe_findings', met: 'it has no critical or high finding', fault: findingFault },
  { id: 'recomputes_offline', met: 'the verdict recomputes from its pinned evidence', fault: evidenceFault },
  { id: 'scan_complete', met: 'the scan was complete', fault: ({ evidence }) => gapsIn(evidence)[0] },
];

/** The running sandbox comes last, so that it is named only when a clean run would earn the mark. */
function markFault({ evidence, coverage, score }: ScoredFacts, decision: Decision): string | null {
  const { final, observation, observation_attestation } = evidence;
  const reachable = final ? score : score + NUMBERS.sandbox.clean_bonus;
  if (decision !== 'safe') return 'its answer is not "Safe to connect"';
  if (coverage.files_read < NUMBERS.mark.files) return `it has only ${counted(coverage.files_read, 'file')} to inspect`;
  if (reachable < NUMBERS.mark.score) return `its trust score is ${score}, under ${NUMBERS.mark.score}`;
  if (!final) return AWAITING_SANDBOX;
  if (observation?.verification?.quarantined) return 'it fails to install or load';
  return observation?.status === 'exercised' && observation_attestation ? null : 'it has no finished sandbox run';
}

export function certify(facts: ScoredFacts, decision: Decision): SignedVerdict['certified'] {
  const checks = CRITERIA.map(({ id, met, fault }) => {
    const failure = fault(facts);
    return { id, passed: failure === undefined, detail: oneLine(failure ?? met, 240) };
  });
  const failed = checks.find(({ passed }) => !passed);
  return { eligible: !failed, checks, mark_withheld: failed?.detail ?? markFault(facts, decision) };
}
