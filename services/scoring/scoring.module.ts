import { Module } from '@nestjs/common';
import { ActiveKey } from '../../infra/signing/active-key.js';
import { CheckScoring } from './check-scoring.js';
import { Histories } from './histories.js';
import { Issuer } from './issuer.js';
import { PendingChecks } from './pending-checks.js';
import { RulesetUpgrade } from './ruleset-upgrade.js';
import { ScoringController } from './scoring.controller.js';

@Module({
  controllers: [PendingChecks, Histories, ScoringController, RulesetUpgrade],
  providers: [PendingChecks, Histories, CheckScoring, Issuer, ActiveKey],
})
export class ScoringModule {}
