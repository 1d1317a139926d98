import { Module } from '@nestjs/common';
import { CredentialsController } from './credentials.controller.js';
import { DefinitionHistory } from './definition-history.js';
import { FleetController } from './fleet.controller.js';
import { ListingsProjection } from './listings.projection.js';
import { QualityProjection } from './quality.projection.js';
import { ServerRecords } from './server-records.js';
import { ServerViews } from './server-views.js';
import { ServersController } from './servers.controller.js';
import { Standings } from './standings.js';

@Module({
  controllers: [ServersController, FleetController, CredentialsController, QualityProjection, ListingsProjection],
  providers: [ServerRecords, DefinitionHistory, Standings, ServerViews],
  exports: [Standings],
})
export class RemoteModule {}
