import { Injectable } from '@nestjs/common';
import { Evidence } from '../../contracts/bundle.js';
import type { EvidenceIndex } from '../../contracts/bundle.js';
import type { Cause } from '../../contracts/events/envelope.js';
import type { Check } from '../../contracts/events/pipeline.js';
import type { VerdictSummary } from '../../contracts/events/verdicts.js';
import { Release } from '../../contracts/evidence/release.js';
import { STATEMENTS } from '../../contracts/http/proofs.js';
import type { Digest } from '../../contracts/primitives.js';
import type { PackageVersion } from '../../contracts/target.js';
import type { Assessment } from '../../contracts/verdict.js';
import { EventStore } from '../../infra/eventing/store/event-store.js';
import { canonicalJson, digestOf } from '../../infra/signing/digest.js';
import { Signer } from '../../infra/signing/signer.js';
import { EvidenceStore } from '../../infra/storage/evidence-store.js';
import { evidenceDocument } from '../../infra/storage/evidence-document.js';
import { audienceOf, safeVerdicts } from './domain/audience.js';
import { badReleases, mayInstall } from './domain/bad-releases.js';
import { sameEvidence } from './domain/evidence-index.js';
import { isBefore, versionIn } from './domain/history.js';
import type { Issue, VerdictOnRecord, ToolHistory } from './domain/history.js';
import { asBaseline, lastingOf } from './domain/lasting.js';
import { JudgedTrees } from './judged-trees.js';
import { assess } from './rules/assess.js';
import { isSevereDrift } from './rules/facts.js';
import { CURRENT } from './rules/rulesets.js';

interface Occasion {
  /** Absent for a re-score, which does not look at the tool again and so leaves `checked_at` as it was. */
  readonly check?: Check;
  readonly cause?: Cause;
}

type Signed = Pick<VerdictOnRecord, 'summary' | 'evidence'>;

/** Turns evidence into a `verdict.issued`, signing only what is new. */
@Injectable()
export class Issuer {
  constructor(
    private readonly events: EventStore,
    private readonly store: EvidenceStore,
    private readonly signer: Signer,
    private readonly trees: JudgedTrees,
  ) {}

  async issue(history: ToolHistory, proposed: EvidenceIndex, { check, cause }: Occasion = {}): Promise<void> {
    const own = versionIn(history, proposed.version);
    const last = proposed.final ? own.final : own.interim;
    const standing = last?.ruleset === CURRENT.numbers.ruleset && sameEvidence(last.index, proposed) ? last : null;
    const index = standing?.index ?? proposed;

    const document = await evidenceDocument(this.store, index);
    const evidence = Evidence.parse(JSON.parse(document));
    const assessment = assess(CURRENT, evidence);
    const signed = standing ?? (await this.sign(assessment, index, digestOf(document), history.head));

    const { tool, version, release } = index;
    // A check that is replayed to verify its provenance again has not been to the registry.
    const lookedAgain = check && last && isBefore(last.requested_at, check.requested_at);
    const issue: Issue = {
      version,
      verdict: signed.summary,
      evidence: signed.evidence,
      changed: !standing,
      checked_at: last && !lookedAgain ? last.checked_at : new Date().toISOString(),
      lineage: {
        check: check
          ? {
              pin: check.target.version,
              requested_at: check.requested_at,
              passing: !!check.passing,
              ...(check.replaced && { replaced: true }),
            }
          : null,
        ruleset: assessment.ruleset,
        drifted: assessment.findings.some(isSevereDrift),
        state: asBaseline(index, evidence),
        lasting: lastingOf(evidence.release, assessment.findings),
      },
    };
    const bad = badReleases(evidence.release, assessment);
    const outdated = await this.outdatedBy(bad, history);
    const audience = audienceOf(history, issue, index, { surface: evidence.release.surface, outdated });
    const subject = { tool, release, check_id: check?.id ?? null, private: evidence.release.private };
    await this.events.append('verdict.issued', tool, { ...subject, ...issue, ...audience }, { cause });
    if (issue.changed) await this.trees.condemn(bad, issue.checked_at);
  }

  /** Signs a verdict on a tree that no install leads to any more, outside the tool's chain. */
  async judgePinned(index: EvidenceIndex, check: Check): Promise<void> {
    const document = await evidenceDocument(this.store, index);
    const assessment = assess(CURRENT, Evidence.parse(JSON.parse(document)));
    const { summary: verdict, evidence } = await this.sign(assessment, index, digestOf(document), null);
    const { tool, version, release } = index;
    await this.events.append('tree.judged', tool, { tool, version, release, check_id: check.id, evidence, verdict });
  }

  /** Their own holds follow later than the alert, which must not offer them meanwhile. */
  private async outdatedBy(bad: readonly PackageVersion[], history: ToolHistory): Promise<Digest[]> {
    if (bad.length === 0) return [];
    const digests = safeVerdicts(history).map(({ index }) => index.release);
    const releases = [...(await this.store.getMany(digests, Release))];
    return releases.filter(([, release]) => bad.some((one) => mayInstall(release, one))).map(([digest]) => digest);
  }

  private async sign(
    assessment: Assessment,
    index: EvidenceIndex,
    evidence_digest: Digest,
    previous: Digest | null,
  ): Promise<Signed> {
    const payload = { ...assessment, evidence_digest, previous, issued_at: new Date().toISOString() };
    const [attestation, parts] = [await this.signer.sign(STATEMENTS.verdict, payload), canonicalJson(index)];
    await this.store.putTexts([attestation, parts]);
    const summary: VerdictSummary = {
      version: assessment.version,
      attestation: digestOf(attestation),
      decision: assessment.decision,
      reason: assessment.decision_reason,
      final: assessment.decision_final,
      trust_score: assessment.trust_score,
      eligible: assessment.certified.eligible,
      mark_withheld: assessment.certified.mark_withheld,
    };
    return { summary, evidence: digestOf(parts) };
  }
}
