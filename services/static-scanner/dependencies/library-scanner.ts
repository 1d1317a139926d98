import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { FetchedDependency } from '../../../contracts/events/dependencies.js';
import type { Lane } from '../../../contracts/events/envelope.js';
import type { Dependency } from '../../../contracts/evidence/release.js';
import { StoreUnavailable } from '../../../infra/database/unavailable.js';
import { Failure, messageOf } from '../../../infra/failure.js';
import { ArtifactLost } from '../../../infra/storage/artifact-store.js';
import { ReleaseScanner } from '../release-scanner.js';
import { libraryOf, unreadLibrary } from './domain/library-record.js';
import type { LibraryRecord } from './domain/library-record.js';
import { keyOf, LibraryRecords } from './library-records.js';

/** Scans each dependency once, however many trees ask for it at the same time. */
@Injectable()
export class LibraryScanner {
  /** One at a time bounds the memory. Trees take turns, since each asks for only a few packages at a time. */
  private readonly lanes = { interactive: pLimit(1), background: pLimit(1) };
  private readonly underWay = new Map<string, Promise<LibraryRecord>>();
  private stopping = false;

  constructor(
    private readonly scanner: ReleaseScanner,
    private readonly records: LibraryRecords,
  ) {}

  beforeApplicationShutdown(): void {
    this.stopping = true;
  }

  scan(dependency: Dependency, file: FetchedDependency, lane: Lane): Promise<LibraryRecord> {
    const key = keyOf(dependency);
    const record =
      this.underWay.get(key) ?? this.unlessKnown(dependency, file, lane).finally(() => this.underWay.delete(key));
    this.underWay.set(key, record);
    return record;
  }

  private async unlessKnown(dependency: Dependency, file: FetchedDependency, lane: Lane): Promise<LibraryRecord> {
    const [known] = (await this.records.find(new Map([[file.place, dependency]]))).values();
    if (known) return known;
    const surface = dependency.ecosystem === 'npm' ? 'npm' : 'pypi';
    const library = { surface, name: dependency.name, entryPoints: [], definitions: null, asLibrary: true } as const;
    const { contents, repeatable } = await this.scanner.scanArchives(library, [file.archive], this.lanes[lane]).then(
      (finished) => ({ contents: libraryOf(finished.scan), repeatable: finished.repeatable }),
      (error: unknown) => {
        if (this.stopping || error instanceof ArtifactLost || error instanceof StoreUnavailable) throw error;
        return { contents: unreadLibrary(messageOf(error)), repeatable: error instanceof Failure };
      },
    );
    const record = { ...contents, private: file.private, published_at: file.published_at };
    await this.records.keep(dependency, record, repeatable);
    return record;
  }
}
