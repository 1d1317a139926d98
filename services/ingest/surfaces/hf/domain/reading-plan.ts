import type { SkippedFile } from '../../../../../contracts/finding.js';
import type { ModelFile } from '../../../../../infra/registries/hf/client.js';
import { kindOf, namedAsPickle } from './file-kinds.js';

/** The hub allows an anonymous client 3,000 file requests in five minutes. */
const BUDGET = { downloads: 300, downloadBytes: 32 << 20, inspections: 400 };
export const MAX_CODE_BYTES = 8 << 20;
/** Larger text is a vocabulary, an index of tensors or a data set. */
const MAX_TEXT_BYTES = 200 << 10;

export interface ReadingPlan {
  readonly download: ModelFile[];
  /** Read by range requests. */
  readonly inspect: ModelFile[];
  readonly skipped: SkippedFile[];
  sampled: boolean;
}

/** Whether loading the model could run it or act on it. */
function mayRun(path: string): boolean {
  return ['code', 'config'].includes(kindOf(path)) || namedAsPickle(path);
}

/** Spends the budget on code, configs and pickles first. */
export function planReading(files: readonly ModelFile[]): ReadingPlan {
  const plan: ReadingPlan = { download: [], inspect: [], skipped: [], sampled: false };
  let bytes = 0;
  for (const file of files.toSorted((a, b) => Number(mayRun(b.path)) - Number(mayRun(a.path)))) {
    const { path, size } = file;
    const [kind, loaded] = [kindOf(path), mayRun(path)];
    const skip = (reason: string): void => void plan.skipped.push({ path, reason, loaded });
    if (kind === 'media') continue;
    if (kind === 'text' && size > MAX_TEXT_BYTES) skip('data, too large to read as text');
    else if (kind !== 'binary' && size > MAX_CODE_BYTES) skip(`over the limit of ${MAX_CODE_BYTES >> 20} MiB`);
    else if (kind === 'binary' && plan.inspect.length < BUDGET.inspections) plan.inspect.push(file);
    else if (kind !== 'binary' && plan.download.length < BUDGET.downloads && bytes + size <= BUDGET.downloadBytes) {
      plan.download.push(file);
      bytes += size;
    } else {
      skip('past the budget for one model');
      plan.sampled = true;
    }
  }
  return plan;
}
