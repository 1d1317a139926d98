import type { Evidence } from '../../../../contracts/bundle.js';
import { RULESET_1 } from '../../../../contracts/ruleset.js';
import type { Assessment } from '../../../../contracts/verdict.js';
import { toolsHash } from '../../../../infra/definitions/tools-hash.js';
import { digestOfJson } from '../../../../infra/signing/digest.js';
import { answer } from './answer.js';
import { certify } from './certify.js';
import { coverageOf } from './coverage.js';
import { capabilitiesOf, findingsOf } from './findings.js';
import { withParts } from './parts.js';
import { tierOf, trustScore } from './score.js';

function sandboxOf({ observation, final }: Evidence, delta: number, digest: string | null): Assessment['sandbox'] {
  return {
    status: final ? (observation?.status ?? 'not_run') : 'running',
    cause: observation?.cause ?? null,
    detail: observation?.detail ?? null,
    isolation: observation?.isolation ?? null,
    observation: digest,
    delta,
  };
}

export function assess(evidence: Evidence): Assessment {
  const own = assessRelease(evidence);
  return evidence.release.parts ? withParts(own, evidence.release.parts) : own;
}

function assessRelease(evidence: Evidence): Assessment {
  const { release, scan, observation } = evidence;
  const coverage = coverageOf(evidence);
  const findings = findingsOf(evidence);
  const { score, staticScore, steps } = trustScore({ evidence, coverage, findings });
  const facts = { evidence, coverage, findings, score };
  const { decision, reason } = answer(facts);
  const { tier, limits } = tierOf(score);
  const tools = release.definitions?.tools ?? observation?.tools ?? (scan.tools.length > 0 ? scan.tools : null);
  return {
    tool: evidence.tool,
    version: evidence.version,
    decision,
    decision_reason: reason,
    decision_final: evidence.final,
    trust_score: score,
    trust_tier: tier,
    recommended_limits: limits,
    score_steps: steps,
    static_score: staticScore,
    findings,
    capabilities: capabilitiesOf(evidence),
    coverage,
    certified: certify(facts, decision),
    sandbox: sandboxOf(evidence, score - staticScore, observation && digestOfJson(observation)),
    verification: observation?.verification ?? null,
    tools_hash: tools && toolsHash(tools),
    baseline: evidence.baseline?.version ?? null,
    ruleset: RULESET_1.ruleset,
  };
}
