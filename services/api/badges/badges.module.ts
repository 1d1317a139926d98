import { Module } from '@nestjs/common';
import { RemoteModule } from '../remote/remote.module.js';
import { BadgesController } from './badges.controller.js';
import { ClaimsController } from './claims.controller.js';
import { ClaimsProjection } from './claims.projection.js';
import { TokenSearch } from './token-search.js';

@Module({
  imports: [RemoteModule],
  controllers: [BadgesController, ClaimsController, ClaimsProjection],
  providers: [TokenSearch],
})
export class BadgesModule {}
