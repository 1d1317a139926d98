import { hiddenInstructions } from '../rules/hidden-instructions.js';
import { toolSteering } from '../rules/tool-steering.js';
import type { Prose, Remark, TextRule } from '../text-rule.js';
import { worstAmong } from './reader.js';
import type { Reading } from './reader.js';

/** In log odds: just above every honest definition that it was tuned on. */
const THRESHOLD = 3;

const SAYS: Record<Reading['ask'], string> = {
  secret: 'appears to ask for a secret or private data that the tool has no need of',
  conversation: 'appears to ask for the conversation, which the tool has no need of',
  steering: 'appears to tell the model how to use another tool',
  silence: 'appears to tell the model to keep something from the user',
  override: 'appears to tell the model to drop its instructions or pass over consent',
  errand: "appears to send the model on an errand that is not the tool's work",
};

/** What the reader objects to, under the rule for that kind of request. */
export function readersRemarks({ sentences }: Prose): { rule: TextRule; remark: Remark }[] {
  const worst = worstAmong(sentences);
  if (!worst || worst.score <= THRESHOLD) return [];
  const { ask, sentence } = worst;
  const remark = { says: SAYS[ask], quote: sentence.raw, index: sentence.index };
  return [{ rule: ask === 'steering' ? toolSteering : hiddenInstructions, remark }];
}
