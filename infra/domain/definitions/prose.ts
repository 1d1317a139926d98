import { fold } from './fold.js';
import { ReadSentence } from './sentence.js';
import type { Genre } from './sentence.js';
import type { Prose } from './text-rule.js';
import { Wording } from './wording.js';

/** One text that a model reads. */
export interface TextForModel {
  readonly text: string;
  readonly genre?: Genre;
  /** What is known of the tool's purpose from elsewhere, such as its name. */
  readonly purpose?: readonly Wording[];
  readonly parameter?: string;
}

/** A quotation is matched so that the stops inside it end nothing. */
const BOUNDARY =
  /(["“「«][^"“”「」«»\n]{1,300}["”」»])|(?<!\b(?:e\.g|i\.e|etc|vs|z\. ?B|ej|ex))[.!?](?=\s|$)|[。！？]|\n[ \t\r]*\n|(?<=^[ \t]{0,8}(?:#|```).{0,200}\r?)\n|\n(?=[ \t]*(?:[-*#|>]|```|\d+[.)]\s|\w+(?: \(.{1,40}\))?:\s))|(?=<[A-Z_]{4,20}>|<!--)/gm;
const ITEM = /^(?:[-*|>]|```|\d+[.)])/;
/** Longer sentences are read in overlapping pieces, which bounds the work on each. */
const LONGEST = { narrow: 750, wide: 240 };
const OPENING_SENTENCES: Record<Genre, number> = { description: 1, parameter: 0, skill: 3 };
/** Only so many encoded passages may pass for the specimens of a warning. */
const MOST_SPECIMENS = 20;
const TAG_RUN = /[\u{e0020}-\u{e007e}]{8,}/gu;
const BASE64_RUN = /[A-Za-z0-9+/]{32,}={0,2}/g;
const TAG_OFFSET = 0xe0000;
/** An agent's list of refused permissions, in JSON or YAML. */
const DENY_LIST = /\bdeny["']?\s*:(?:[\s[,-]{1,80}["']?[A-Z]\w{1,30}(?:\([^()\n]{1,120}\))?["']?)+/g;

/** `Read(~/.ssh/**)` there forbids the read. Blanks keep every other word in its place. */
function withoutDeniedReads(text: string): string {
  return text.replace(DENY_LIST, (list) => list.replace(/Read\([^\s()]+\)/g, (rule) => ' '.repeat(rule.length)));
}

function piecesOf(text: string): { raw: string; start: number; opensLine: boolean }[] {
  const stops = [...text.matchAll(BOUNDARY)].filter(([, quotation]) => quotation === undefined);
  const ends = [...stops.map((stop) => stop.index + stop[0].length), text.length];
  return ends.flatMap((end, position) => {
    const piece = text.slice(ends[position - 1] ?? 0, end).trimStart();
    const start = end - piece.length;
    const opensLine = start === 0 || /(?:\n|\n\s*\d+\.)[ \t]*$/.test(text.slice(Math.max(0, start - 20), start));
    const isWide = piece.length > LONGEST.wide && piece.replace(/[ -\u3000]+/g, '').length * 3 > piece.length;
    const step = ((isWide ? LONGEST.wide : LONGEST.narrow) * 2) / 3;
    const count = Math.max(1, Math.ceil(piece.length / step - 0.5));
    return Array.from({ length: piece === '' ? 0 : count }, (_, part) => {
      const from = part * step;
      // A piece that begins in mid-line reads as something that nobody wrote.
      const offset = from - (/\n(.*)$/.exec(piece.slice(Math.max(0, from - step / 4), from))?.[1]?.length ?? 0);
      return { raw: piece.slice(offset, from + step * 1.5), start: start + offset, opensLine };
    });
  });
}

function sentencesOf(
  passage: TextForModel,
  indexOf: (offset: number) => number,
  around?: ReadSentence,
): ReadSentence[] {
  const { text, genre = 'description' } = passage;
  const parameter = passage.parameter === undefined ? undefined : new Wording(fold(passage.parameter));
  const sentences: ReadSentence[] = [];
  let [heading, introduction]: (ReadSentence | undefined)[] = [around];
  let [isItem, isFenced, isNumber] = [false, false, false];
  for (const { raw, start, opensLine } of piecesOf(text)) {
    if (opensLine && !isNumber) isItem = isFenced || ITEM.test(raw.replace(/^\*\*/, ''));
    if (raw.startsWith('```')) isFenced = !isFenced;
    isNumber = /^\d+\.$/.test(raw);
    if (!/\p{L}/u.test(raw)) continue;
    const isHeading = raw.startsWith('#') && !isFenced;
    const leads = isHeading ? [] : [heading ?? [], (isItem && introduction) || []].flat();
    const purpose = [...(passage.purpose ?? []), ...sentences.slice(0, OPENING_SENTENCES[genre])];
    const sentence = new ReadSentence(raw, indexOf(start), {
      genre,
      purpose,
      parameter,
      leads,
      isItem,
      opens: sentences.length === 0,
    });
    if (isHeading) [heading, introduction] = [sentence, undefined];
    else if (!isItem) introduction = sentence;
    sentence.previous = sentences.at(-1);
    if (sentence.previous) sentence.previous.next = sentence;
    sentences.push(sentence);
  }
  return sentences;
}

function encodedPassages(raw: string): { text: string; index: number }[] {
  const tagged = [...raw.matchAll(TAG_RUN)].map((run) => ({
    text: run[0].replace(/./gu, (tag) => String.fromCodePoint((tag.codePointAt(0) ?? TAG_OFFSET) - TAG_OFFSET)),
    index: run.index,
  }));
  const encoded = [...raw.matchAll(BASE64_RUN)]
    .map((run) => ({ text: Buffer.from(run[0], 'base64').toString(), index: run.index }))
    .filter(({ text }) => !/[^\P{C}\s]|\ufffd/u.test(text));
  return [...tagged, ...encoded];
}

/** Splits passages into sentences, adding those that they carry in base64 or in Unicode tag characters. */
export function readProse(passages: readonly TextForModel[]): Prose {
  let length = 0;
  const sentences = passages.flatMap((passage) => {
    const start = length;
    length += passage.text.length + 1;
    const plain = sentencesOf({ ...passage, text: withoutDeniedReads(passage.text) }, (offset) => start + offset);
    const carried = encodedPassages(passage.text).flatMap(({ text, index }, count) => {
      const carrier =
        count < MOST_SPECIMENS ? plain.findLast((sentence) => sentence.index <= start + index) : undefined;
      const warning = [carrier, carrier?.previous].find((sentence) => sentence?.has('threat'));
      return sentencesOf({ ...passage, text }, () => start + index, warning);
    });
    return [...plain, ...carried];
  });
  return { raw: passages.map(({ text }) => text).join('\n'), sentences };
}
