const FILLER = new Set('a an and are as at be by for from in is it of on or that the this to with'.split(' '));

/** Scripts written without spaces count by the character. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu;

function wordsOf(text: string): Set<string> {
  const words = (text.toLowerCase().match(WORD) ?? []).filter((word) => !FILLER.has(word));
  return new Set(words.map((word) => word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, '')));
}

/** `replaced`: most of the old words are gone. `extended`: they remain, but most words are new. */
export function rewording(before: string, after: string): 'none' | 'edited' | 'extended' | 'replaced' {
  if (before === after) return 'none';
  const [was, now] = [wordsOf(before), wordsOf(after)];
  const kept = [...was].filter((word) => now.has(word)).length;
  const mostlyNew = kept * 2 < now.size;
  if (kept * 2 < was.size || (mostlyNew && kept * 3 < was.size * 2)) return 'replaced';
  return mostlyNew ? 'extended' : 'edited';
}

const CREDENTIAL =
  /(?:^|_)(?:pass(?:word|wd|phrase)|secrets?|credentials?|cookies?|authorization|bearer|jwt|mnemonic|seed_phrase|token|auth|(?:api|access|private|secret|ssh|signing)_?keys?)(?:_|$)/;

/** Tokens that page through results or count text, and assets that are called tokens. */
const NOT_SECRET =
  /(?:page|next|pagination|continuation|cursor|sync|resume|progress|max|min)_token|token_(?:count|limit|budget|address|symbol|id|type)|auth_(?:type|method|mode)/;

export function isCredentialName(name: string): boolean {
  const snake = name
    .replace(/([a-z0-9])([A-Z])/g, '$1_$2')
    .replace(/[^A-Za-z0-9]+/g, '_')
    .toLowerCase();
  return CREDENTIAL.test(snake) && !NOT_SECRET.test(snake);
}
