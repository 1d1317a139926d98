import { Module } from '@nestjs/common';
import { JOB_SLOTS } from '../../infra/bus/handlers.js';
import { SourceHealth } from '../../infra/events/source-health.js';
import { OsvMirror } from '../../infra/osv/mirror.js';
import { Bucket } from './bucket.js';
import { Importer } from './importer.js';
import { MatchingController } from './matching.controller.js';
import { MirrorStore } from './mirror-store.js';
import { QueryApi } from './query-api.js';
import { Readiness } from './readiness.js';
import { IndexProjection, ReleaseIndex } from './release-index.js';
import { Rematcher } from './rematcher.js';
import { Synchroniser } from './synchroniser.js';

@Module({
  controllers: [IndexProjection, MatchingController],
  providers: [
    Bucket,
    Importer,
    MirrorStore,
    OsvMirror,
    QueryApi,
    Readiness,
    ReleaseIndex,
    Rematcher,
    SourceHealth,
    Synchroniser,
    // Most of these jobs only wait for an ecosystem to load, and must leave room for those that need another.
    { provide: JOB_SLOTS, useValue: 32 },
  ],
})
export class OsvSyncModule {}
