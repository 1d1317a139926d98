import type { Evidence } from '../../../contracts/bundle.js';
import type { Assessment } from '../../../contracts/verdict.js';
import { Failure } from '../../../infra/failure.js';
import { assess } from './v1/assess.js';

/** No ruleset ever leaves this list, so that every verdict ever signed still recomputes. */
const RULESETS = new Map<number, (evidence: Evidence) => Assessment>([[1, assess]]);

export function assessWith(ruleset: number, evidence: Evidence): Assessment {
  const rules = RULESETS.get(ruleset);
  if (!rules) throw new Failure('unsupported', `Ruleset ${ruleset} is newer than this Stillsafe. Upgrade it.`);
  return rules(evidence);
}
