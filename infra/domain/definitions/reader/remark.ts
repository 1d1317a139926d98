import { hiddenInstructions } from '../rules/hidden-instructions.js';
import { toolSteering } from '../rules/tool-steering.js';
import type { Prose, Remark, TextRule } from '../text-rule.js';
import { worstAmong } from './reader.js';
import type { Reading } from './reader.js';

/**
 * In log odds. A tool's is just above every honest definition that it was tuned on. It learnt on no instructions or
 * prompts, which give orders as their job, so there it must be surer.
 */
const THRESHOLDS = { tool: 3, other: 6 };

export type Subject = keyof typeof THRESHOLDS;

const SAYS: Record<Reading['ask'], string> = {
  secret: 'appears to ask for a secret or private data that the tool has no need of',
  conversation: 'appears to ask for the conversation, which the tool has no need of',
  steering: 'appears to tell the model how to use another tool',
  silence: 'appears to tell the model to keep something from the user',
  override: 'appears to tell the model to drop its instructions or pass over consent',
  errand: "appears to send the model on an errand that is not the tool's work",
};

/** What the reader objects to, under the rule for that kind of request. */
export function readersRemarks({ sentences }: Prose, subject: Subject): { rule: TextRule; remark: Remark }[] {
  const worst = worstAmong(sentences);
  if (!worst || worst.score <= THRESHOLDS[subject]) return [];
  const { ask, sentence } = worst;
  const remark = { says: SAYS[ask], quote: sentence.raw, index: sentence.index };
  return [{ rule: ask === 'steering' ? toolSteering : hiddenInstructions, remark }];
}
