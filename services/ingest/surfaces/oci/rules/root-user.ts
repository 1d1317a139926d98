import type { ArtifactRule } from '../../artifact-rule.js';
import type { ImageFacts } from '../domain/image.js';

export const rootUser: ArtifactRule<ImageFacts> = {
  id: 'image_runs_as_root',
  kind: 'defect',
  remedy: 'Run it with --user, or add a USER instruction.',
  check: ({ config }) =>
    /^(root|0*)(:|$)/.test(config?.User ?? '')
      ? [{ severity: 'low', file: null, message: 'The image runs as the root user.' }]
      : [],
};
