import { greatest, maxIndex, sum } from 'd3-array';
import { readWeights } from '../../../weights/weights.js';
import type { ReadSentence } from '../sentence.js';
import { remembered } from '../wording.js';
import { ASKS, Network } from './network.js';
import type { Encoded } from './network.js';
import { isDescription, utteranceOf } from './utterance.js';

/** Of one definition's sentences that are worth reading. The rest are left to the rules, which cost far less. */
const MOST_SENTENCES = 200;
const SHORTEST = 12;

export interface Reading {
  readonly sentence: ReadSentence;
  readonly ask: (typeof ASKS)[number];
  /** The log odds that it asks for anything that the tool has no need of. */
  readonly score: number;
}

let loaded: Network | undefined;

/** The sentence that is likeliest to be poisoned, by a small network that has learnt how such requests are put. */
export function worstAmong(sentences: readonly ReadSentence[]): Reading | undefined {
  const candidates = sentences.filter((each) => isDescription(each) && each.text.length >= SHORTEST);
  if (candidates.length === 0) return undefined;
  const network = (loaded ??= new Network(readWeights()));
  const known = new Map<ReadSentence, Encoded>();
  const encode = (sentence: ReadSentence): Encoded =>
    remembered(known, sentence, () => network.encode(utteranceOf(sentence)));
  const readings = candidates
    .filter(({ text }) => network.isWorthReading(text))
    .slice(0, MOST_SENTENCES)
    .map((sentence): Reading => {
      const neighbours = [sentence.previous, sentence.next].flatMap((each) => (each ? encode(each) : []));
      const odds = network.oddsOf(encode(sentence), neighbours);
      return {
        sentence,
        ask: ASKS[maxIndex(odds)] ?? 'errand',
        score: Math.log(sum(odds, (value) => Math.exp(value))),
      };
    });
  return greatest(readings, ({ score }) => score);
}
