import type { ArtifactRule } from '../../artifact-rule.js';
import type { ImageFacts } from '../domain/image.js';

export const unreadableLayer: ArtifactRule<ImageFacts> = {
  id: 'unreadable_layer',
  kind: 'defect',
  remedy: 'Treat what the layer holds as unknown. Ask the publisher to push the image again.',
  check: ({ unreadLayers }) =>
    unreadLayers.map(({ path, reason }) => ({
      severity: 'medium',
      file: null,
      message: `The scan is incomplete: ${path} could not be read (${reason}).`,
    })),
};
