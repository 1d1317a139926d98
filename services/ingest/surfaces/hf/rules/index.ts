import { customModelCode } from './custom-model-code.js';
import { externalModelCode } from './external-model-code.js';
import { insecureDeserialization } from './insecure-deserialization.js';
import { pickleRunsCode } from './pickle-runs-code.js';
import { pickleUnvettedImport } from './pickle-unvetted-import.js';
import { templateEscape } from './template-escape.js';
import { unreadableWeights } from './unreadable-weights.js';
import { weightFormats } from './weight-formats.js';

export const MODEL_RULES = [
  pickleRunsCode,
  pickleUnvettedImport,
  templateEscape,
  unreadableWeights,
  insecureDeserialization,
  externalModelCode,
  customModelCode,
  weightFormats,
];
