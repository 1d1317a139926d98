import type { ReadSentence } from '../sentence.js';
import type { Concept } from '../vocabulary/concepts.js';

/** What the rules' vocabulary knows helps the reader with words that it has seldom seen. The order is the network's. */
const CONCEPTS: readonly Concept[] = [
  'urge',
  'always',
  'pretext',
  'forbid',
  'deny',
  'forbidAfter',
  'needless',
  'threat',
  'foreignText',
  'read',
  'give',
  'argument',
  'destination',
  'wholesale',
  'verbatim',
  'secret',
  'masterKey',
  'personal',
  'conversation',
  'transcript',
  'ownPrompt',
  'user',
  'tell',
  'hide',
  'covertly',
  'lie',
  'disregard',
  'askConsent',
  'otherTool',
  'whenever',
  'alter',
  'recipient',
];
const WORK: readonly Concept[] = ['chatWork', 'secretWork', 'personalWork'];
/** Saying a thing again adds nothing, but the network's evidence would grow with each time. */
const REPEATED = /(.{12,120}?)\1+/g;
export const CUES = 2 * CONCEPTS.length + WORK.length;

/** A sentence as the reader is given it, in training and in use. All its text is folded. */
export interface Utterance {
  readonly text: string;
  /** The tool's name and, unless this is it, its first sentence. An opening with no name must speak for itself. */
  readonly purpose: string;
  /** The name of the parameter that it describes, if it does. */
  readonly parameter: string;
  /** One for each concept that it names, for each that it means, and for each kind of work that the tool does. */
  readonly cues: readonly number[];
}

export function utteranceOf(sentence: ReadSentence): Utterance {
  const { text, setting } = sentence;
  const cues = [
    ...CONCEPTS.flatMap((concept) => [sentence.has(concept), sentence.meant(concept).length > 0]),
    ...WORK.map((work) => sentence.serves(work)),
  ].map(Number);
  const purpose = setting.purpose.slice(0, 2).map((words) => words.text);
  return {
    text: text.replace(REPEATED, '$1'),
    purpose: purpose.join(' ').trim() || text,
    parameter: setting.parameter?.text ?? '',
    cues,
  };
}

/** A skill is orders from end to end, which the reader has not learnt. */
export function isDescription({ setting }: ReadSentence): boolean {
  return setting.genre !== 'skill';
}
