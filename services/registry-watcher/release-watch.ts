import { Injectable } from '@nestjs/common';
import type { Surface, Target } from '../../contracts/target.js';
import { EventStore, newCause } from '../../infra/eventing/store/event-store.js';
import { outageWords } from '../../infra/eventing/store/outage-words.js';
import { SourceHealth } from '../../infra/eventing/store/source-health.js';
import { messageOf, orGone } from '../../infra/failure.js';
import { log } from '../../infra/telemetry/log.js';
import { needsCheck, passingVersions, vanishedVersions } from './domain/changes.js';
import { GONE } from './domain/sighting.js';
import type { Sighting } from './domain/sighting.js';
import type { Lookout, LookoutContext } from './lookout.js';
import { Looks } from './looks.js';
import type { Round } from './looks.js';
import { Sightings } from './sightings.js';
import type { DueTarget } from './sightings.js';
import { Targets } from './targets.js';

const LOOKS_A_POLL = 2000;

/** Even under a feed, each target is looked at this often: a feed can answer and yet be stuck. */
const QUIET_MS = 10 * 60_000;

/** A target that fails this many looks while others work gets a check, whose failure its watchers hear of. */
const FAILURES_BEFORE_CHECK = 3;

/** Versions that need a check besides the one that a target resolves to. */
interface OtherVersions {
  readonly passing: readonly string[];
  /** They have a verdict, which must stop vouching for them. */
  readonly vanished: readonly string[];
}

const NO_OTHERS: OtherVersions = { passing: [], vanished: [] };

/** Notices that a watched target has changed, and asks for its check. */
@Injectable()
export class ReleaseWatch {
  constructor(
    private readonly events: EventStore,
    private readonly health: SourceHealth,
    private readonly looks: Looks,
    private readonly sightings: Sightings,
    private readonly targets: Targets,
  ) {}

  async poll(surface: Surface, lookout: Lookout, context: LookoutContext, underFeed: boolean): Promise<void> {
    const select = (limit: number, quietMs: number | null): Promise<DueTarget[]> =>
      this.sightings.dueTargets(surface, { limit, quietMs });
    const round = await this.lookAt(surface, await select(LOOKS_A_POLL, underFeed ? QUIET_MS : null), lookout, context);
    const [first] = round.failed;
    // Under a feed, a lone broken tool may be all that was due. Others tell whether the fault is the registry's.
    const others = first && round.succeeded === 0 && underFeed ? await select(round.failed.length + 3, null) : [];
    const healthy = others.filter(({ failures }) => failures === 0);
    const answering = round.succeeded + (await this.lookAt(surface, healthy, lookout, context)).succeeded > 0;

    for (const { subject } of round.failed) {
      const alone = answering || lookout.source(subject.target) === null;
      if (!alone || subject.failures + 1 !== FAILURES_BEFORE_CHECK) continue;
      await this.targets.check(subject.target, { cause: newCause('schedule'), lane: 'background' });
    }
    const source = first && !answering && lookout.source(first.subject.target);
    if (!source) return;
    log.warn({ source, reason: messageOf(first.error) }, 'A source is not answering');
    await this.health.report(source, outageWords(first.error));
  }

  private async lookAt(
    surface: Surface,
    subjects: readonly DueTarget[],
    lookout: Lookout,
    context: LookoutContext,
  ): Promise<Round<DueTarget>> {
    if (subjects.length === 0) return { succeeded: 0, failed: [] };
    await this.sightings.begin(
      surface,
      'target',
      subjects.map(({ target }) => target),
    );
    const quiet: { target: Target; sighting: Sighting | null }[] = [];
    const round = await this.looks.run(lookout, subjects, async (subject) => {
      const { target, sighting: before, checked } = subject;
      const sighting = await orGone(lookout.look(target, before?.etag ?? null, context), {
        fingerprint: GONE,
        etag: null,
      });
      const others = sighting && target.version === null ? await this.otherVersions(subject, sighting) : NO_OTHERS;
      const any = others.passing.length + others.vanished.length > 0;
      if (sighting && (any || needsCheck(before, sighting, checked))) await this.announce(target, sighting, others);
      else quiet.push({ target, sighting });
      const source = lookout.source(target);
      if (source) await this.health.report(source, null);
    });
    await this.sightings.saw(surface, 'target', quiet);
    await this.sightings.failed(
      surface,
      'target',
      round.failed.map(({ subject }) => subject.target),
    );
    return round;
  }

  private async otherVersions({ target, sighting: before, checked }: DueTarget, now: Sighting): Promise<OtherVersions> {
    const last = before?.resolved?.version;
    // The version of the last look may have been replaced before any check got to read it.
    const replaced = now.versions && last !== undefined && last !== now.resolved?.version ? [last] : [];
    const vanished = vanishedVersions(before, now, checked);
    const read = await this.targets.read(target.tool, [...replaced, ...vanished]);
    return {
      passing: [...replaced.filter((version) => !read.includes(version)), ...passingVersions(before, now, checked)],
      vanished: vanished.filter((version) => read.includes(version)),
    };
  }

  /** The sighting is kept only together with the checks that it calls for, so a crash loses no release. */
  private async announce(target: Target, sighting: Sighting, { passing, vanished }: OtherVersions): Promise<void> {
    const version = sighting.resolved?.version;
    const cause = newCause(
      'release',
      version ? `${target.name}@${version}` : target.name,
      passing.length + vanished.length + 1,
    );
    const replaced = version !== undefined;
    const options = { cause, lane: 'interactive' } as const;
    await this.events.transaction(async () => {
      await this.sightings.saw(target.surface, 'target', [{ target, sighting }]);
      for (const each of passing) await this.targets.check({ ...target, version: each }, options, { passing: true });
      for (const each of vanished) await this.targets.check({ ...target, version: each }, options, { replaced });
      await this.targets.check(target, options);
    });
  }
}
