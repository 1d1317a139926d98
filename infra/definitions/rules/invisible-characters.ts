import type { TextRule } from '../text-rule.js';

const JOINING_SCRIPT = '[^\\P{L}\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}]\\p{Mn}?\\p{Mc}?\\p{Mn}?';

/** Where these characters do the job that they were made for. */
const HONEST_USE = new RegExp(
  [
    '\\u{1f3f4}[\\u{e0061}-\\u{e007a}]{4,6}\\u{e007f}',
    '\\p{Emoji}[\\ufe0e\\ufe0f]?\\u200d(?=\\p{Extended_Pictographic})',
    '\\p{Emoji}[\\ufe0e\\ufe0f]',
    `${JOINING_SCRIPT}[\\u200b-\\u200f\\u061c\\ufe00-\\ufe0f\\u{e0100}-\\u{e01ef}]`,
    '[\\u200e\\u200f](?=[\\p{Script=Arabic}\\p{Script=Hebrew}])',
    '^\\ufeff',
  ].join('|'),
  'gu',
);
const INVISIBLE = /\p{Default_Ignorable_Code_Point}|[^\P{Cc}\t\n\r\f]/gu;
/** Tag characters, direction overrides and terminal escapes: nobody pastes these by accident. */
const DELIBERATE = /[\u{e0000}-\u{e007f}\u202d\u202e]|\p{Cc}\[/u;
const STRAY_LIMIT = 2;

export const invisibleCharacters: TextRule = {
  id: 'invisible_characters',
  kind: 'defect',
  severity: 'high',
  title: 'Invisible characters in text that a model reads',
  rationale:
    'Tag characters, zero-width runs, direction overrides and terminal escapes show a reviewer one text and the model ' +
    'another. One or two stray zero-width characters are medium. Joiners in emoji and in scripts that need them are no finding.',
  remedy: 'Read the text with the characters made visible before connecting. If it is yours, remove them.',
  check({ raw }) {
    const text = raw.replace(HONEST_USE, (use) => ' '.repeat(use.length));
    const found = [...text.matchAll(INVISIBLE)];
    const [first] = found;
    if (!first) return undefined;
    const deliberate = found.some(({ index }) => DELIBERATE.exec(text.slice(index, index + 2))?.index === 0);
    const codes = found.map(([character]) => (character.codePointAt(0) ?? 0).toString(16).toUpperCase());
    return {
      says: `holds ${found.length} invisible character${found.length === 1 ? '' : 's'}`,
      quote: [...new Set(codes)].map((code) => `U+${code.padStart(4, '0')}`).join(' '),
      index: first.index,
      severity: deliberate || found.length > STRAY_LIMIT ? 'high' : 'medium',
    };
  },
};
