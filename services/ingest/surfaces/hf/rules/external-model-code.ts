import type { ArtifactRule } from '../../artifact-rule.js';
import type { ModelFacts } from '../domain/model.js';

export const externalModelCode: ArtifactRule<ModelFacts> = {
  id: 'external_model_code',
  kind: 'defect',
  remedy: 'Check the repository that holds the code too, and pin it with code_revision.',
  check: ({ code }) =>
    code
      .filter(({ file }) => file === null)
      .map(({ config, reference }) => ({
        severity: 'medium',
        file: config,
        message: `The auto_map or module list in ${config} loads ${reference}, which is not in this revision and was not read.`,
      })),
};
