import { Controller } from '@nestjs/common';
import type { DomainEvent } from '../../contracts/events/index.js';
import { Advisories } from '../../contracts/evidence/advisories.js';
import type { AdvisoryMatch } from '../../contracts/evidence/advisories.js';
import { Release } from '../../contracts/evidence/release.js';
import { Job } from '../../infra/bus/handlers.js';
import type { Commit } from '../../infra/bus/handlers.js';
import { EventStore } from '../../infra/events/event-store.js';
import { Outbound } from '../../infra/http/outbound.js';
import { folderOf } from '../../infra/osv/domain/ecosystem.js';
import { holdingsOf } from '../../infra/osv/domain/holdings.js';
import { OsvMirror } from '../../infra/osv/mirror.js';
import { EvidenceStore } from '../../infra/stores/evidence-store.js';
import { consulted, mirrorCoverage, notConsulted, worstCoverage } from './domain/coverage.js';
import type { Coverage } from './domain/coverage.js';
import { matchesOf } from './domain/matches.js';
import { Matcher } from './matcher.js';
import { Readiness } from './readiness.js';
import { ReleaseIndex } from './release-index.js';
import { Synchroniser } from './synchroniser.js';

type Ingested = DomainEvent<'release.ingested'>['data'];

@Controller()
export class MatchingController {
  constructor(
    private readonly events: EventStore,
    private readonly evidence: EvidenceStore,
    private readonly outbound: Outbound,
    private readonly mirror: OsvMirror,
    private readonly index: ReleaseIndex,
    private readonly readiness: Readiness,
    private readonly synchroniser: Synchroniser,
  ) {}

  @Job('release.ingested')
  async match({ data }: DomainEvent<'release.ingested'>): Promise<Commit> {
    const release = await this.evidence.get(data.release, Release);
    const holdings = holdingsOf(release);
    if (holdings.length === 0) return () => this.answer(data, worstCoverage([]), []);
    if (!this.outbound.enabled('osv')) {
      return () => this.answer(data, notConsulted('STILLSAFE_SOURCES does not include osv.'), []);
    }
    const folders = [...new Set(holdings.map((held) => folderOf(held.package.ecosystem)))];
    const forms = await Promise.all(
      folders.map((folder) =>
        this.readiness.prepare(
          folder,
          holdings.filter((held) => folderOf(held.package.ecosystem) === folder),
        ),
      ),
    );

    // Matching happens in the commit, which no change to the mirror can overlap: none slips between the two.
    return async () => {
      const now = new Date();
      const states = await this.mirror.states();
      const coverage = folders.map((folder, index) =>
        forms[index] === 'api'
          ? consulted(now.toISOString(), 'api')
          : mirrorCoverage(folder, states.get(folder), now.getTime()),
      );
      const matcher = new Matcher(this.mirror);
      await matcher.load(holdings.map((held) => held.package));
      const last = await this.index.lastAnswer(data.release);
      const previous = last ? (await this.evidence.get(last, Advisories)).matches : [];
      await this.answer(data, worstCoverage(coverage), matchesOf(release.surface, holdings, matcher.flawsIn, previous));
    };
  }

  @Job('ecosystem.requested')
  async load({ data }: DomainEvent<'ecosystem.requested'>): Promise<undefined> {
    if (this.outbound.enabled('osv')) await this.synchroniser.sync(data.ecosystem);
  }

  private async answer(ingested: Ingested, { status, snapshot }: Coverage, matches: AdvisoryMatch[]): Promise<void> {
    const { tool, version, release, check } = ingested;
    const advisories = await this.evidence.put({ status, matches } satisfies Advisories);
    await this.events.append('advisories.matched', tool, {
      tool,
      version,
      release,
      check_id: check.id,
      advisories,
      snapshot,
    });
  }
}
