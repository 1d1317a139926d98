import type { SkippedFile } from '../../../../../contracts/finding.js';
import type { ImageConfig } from '../../../../../infra/registries/oci/documents.js';

/** What the rules see of an image. */
export interface ImageFacts extends ImageConfig {
  readonly unreadLayers: readonly SkippedFile[];
  readonly checkedAt: string;
}
