import type { ArtifactRule } from '../../artifact-rule.js';
import type { ModelFacts } from '../domain/model.js';

export const unreadableWeights: ArtifactRule<ModelFacts> = {
  id: 'unreadable_weights',
  kind: 'defect',
  remedy: 'Treat the file as able to run code. Ask the publisher for safetensors weights.',
  check: ({ weights }) =>
    weights
      .filter(({ problem }) => problem !== null)
      .map(({ path, problem }) => ({
        severity: 'medium',
        file: path,
        message: `The scan is incomplete: ${path} could not be read, because ${problem}.`,
      })),
};
