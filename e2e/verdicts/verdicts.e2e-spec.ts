import { afterAll, beforeAll, describe } from '@jest/globals';
import { onEitherBus } from '../harness/index.js';
import { baselineScenarios } from './baselines.scenarios.js';
import { catalogScenarios } from './catalog.scenarios.js';
import { proofScenarios } from './proofs.scenarios.js';
import { scoringScenarios } from './scoring.scenarios.js';
import { Stage } from './stage.js';

onEitherBus('verdicts', (bus) => {
  const stage = new Stage();
  beforeAll(() => stage.start(bus));
  afterAll(() => stage.runtime.stop());

  describe('scoring', () => {
    scoringScenarios(stage);
  });
  describe('baselines and interim verdicts', () => {
    baselineScenarios(stage);
  });
  describe('the certified catalog', () => {
    catalogScenarios(stage);
  });
  // Last, since it ends by damaging the log.
  describe('proofs', () => {
    proofScenarios(stage);
  });
});
