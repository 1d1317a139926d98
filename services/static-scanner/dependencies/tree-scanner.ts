import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { Lane } from '../../../contracts/events/envelope.js';
import type { EventData } from '../../../contracts/events/index.js';
import type { Release } from '../../../contracts/evidence/release.js';
import { Scan } from '../../../contracts/evidence/scan.js';
import type { Finding } from '../../../contracts/finding.js';
import type { Commit } from '../../../infra/eventing/bus/handlers.js';
import { EventStore } from '../../../infra/eventing/store/event-store.js';
import { EvidenceStore } from '../../../infra/storage/evidence-store.js';
import { unreadLibrary } from './domain/library-record.js';
import { reasonToRetry, scannable, treeScanOf } from './domain/tree-scan.js';
import { LibraryRecords } from './library-records.js';
import { LibraryScanner } from './library-scanner.js';

export type Round = Omit<EventData<'dependencies.fetched'>, 'files'>;

/** A release brings a few new packages. Waiting for so few keeps what they show in the one verdict and the one alert. */
const FEW = 8;
/** While one package is scanned, the next is read from the store and the last is written to it. */
const IN_HAND = 3;

const isSevere = ({ severity, installed }: Finding): boolean => installed && ['critical', 'high'].includes(severity);

/** Takes a release's tree through rounds of fetching and scanning, and reports how far it has come. */
@Injectable()
export class TreeScanner {
  constructor(
    private readonly events: EventStore,
    private readonly evidence: EvidenceStore,
    private readonly records: LibraryRecords,
    private readonly libraries: LibraryScanner,
  ) {}

  /** The smallest go first, so that a huge one holds up no other. A critical finding is reported before the rest. */
  async scanFetched(
    release: Release,
    { files, ...round }: EventData<'dependencies.fetched'>,
    lane: Lane,
  ): Promise<Commit> {
    const { dependencies } = release.tree;
    for (const { place, code, message } of round.failed) {
      const [dependency, record] = [dependencies[place], unreadLibrary(message)];
      if (!dependency || code !== 'too_large') continue;
      await this.records.keep(dependency, { ...record, private: false, published_at: dependency.published_at }, false);
    }
    let isUrgent = false;
    await pLimit(IN_HAND).map(
      files.toSorted((a, b) => a.bytes - b.bytes),
      async (file, done) => {
        const dependency = dependencies[file.place];
        if (isUrgent || !dependency) return;
        const { findings } = await this.libraries.scan(dependency, file, lane);
        isUrgent ||= files.length - done > FEW && findings.some(({ severity }) => severity === 'critical');
      },
    );
    return this.report(release, round, true);
  }

  async report(release: Release, round: Round, patient: boolean): Promise<Commit> {
    const { tool, version, check_id } = round;
    const { tree, wanted } = treeScanOf(release, await this.records.find(scannable(release)), round.failed);
    const own = await this.evidence.get(round.scan, Scan);
    const waits = !patient && wanted.length > 0 && wanted.length <= FEW && !own.findings.some(isSevere);
    const scan = waits ? undefined : await this.evidence.put({ ...own, dependencies: tree } satisfies Scan);
    const result = { tool, version, release: round.release, check_id };
    const ending = wanted.length === 0 && { retry: reasonToRetry(release, round.failed) };
    return async () => {
      if (scan) await this.events.append('scan.completed', tool, { ...result, scan, ...ending });
      if (wanted.length > 0) await this.events.append('dependencies.requested', tool, { ...round, wanted, patient });
    };
  }
}
