import type { Concept } from './vocabulary/concepts.js';
import { languagesOf } from './vocabulary/index.js';
import type { Languages } from './vocabulary/index.js';

export interface Mention {
  readonly start: number;
  readonly end: number;
}

/** A concept, or a global expression for what is written alike in every language, such as a file's name. */
export type Term = Concept | RegExp;

export type Negation = 'forbid' | 'deny' | 'needless' | 'without';

interface Negator {
  readonly kind: Negation;
  readonly word: Mention;
}

const GRAMMAR = new Set<Term>(['forbid', 'deny', 'forbidAfter', 'needless', 'without', 'turn', 'or', 'this', 'user']);
const WIDE = /[\u3041-\u9fff\uac00-\ud7a3]/;
const VERB_LAST = /[\u3041-\u30fa\uac00-\ud7a3]/;
const REACH: Record<Negation, number> = { needless: 70, without: 45, forbid: 110, deny: 35 };
const QUOTATION = /"[^"]*"|`[^`]*`|(?<![a-z])'(?:[^']|(?<=[a-z])'(?=[a-z]))*'(?![a-z])/g;

export const overlaps = (a: Mention, b: Mention): boolean => a.start < b.end && b.start < a.end;

/** How wide the text is up to each place. */
function widthsOf(text: string): Uint32Array {
  const widths = new Uint32Array(text.length + 1);
  const isPlain = !WIDE.test(text);
  for (let at = 0; at < text.length; at++) {
    widths[at + 1] = (widths[at] ?? 0) + (isPlain || !WIDE.test(text.charAt(at)) ? 1 : 3);
  }
  return widths;
}

export function remembered<K, V>(answers: Map<K, V>, key: K, work: () => V): V {
  if (!answers.has(key)) answers.set(key, work());
  return answers.get(key) as V;
}

/** Where folded text names each concept, and which of those places a negation governs. */
export class Wording {
  private readonly found = new Map<Term, Mention[]>();
  private readonly negating = new Map<Term, Mention[]>();
  private widths: Uint32Array | undefined;
  private prohibits: boolean | undefined;
  private languages: Languages | undefined;

  constructor(readonly text: string) {}

  /** Japanese and Korean put the verb after its objects, and the negation after the verb. */
  get isVerbLast(): boolean {
    return VERB_LAST.test(this.text);
  }

  mentions(term: Term): Mention[] {
    return remembered(this.found, term, () => this.search(term));
  }

  has(...terms: Term[]): boolean {
    return terms.some((term) => this.mentions(term).length > 0);
  }

  /** In Latin letters. One Chinese, Japanese or Korean character says as much as three. */
  gap(a: Mention, b: Mention): number {
    const [start, end] = [Math.min(a.end, b.end), Math.max(a.start, b.start)];
    if (end <= start) return 0;
    this.widths ??= widthsOf(this.text);
    return (this.widths[end] ?? 0) - (this.widths[start] ?? 0);
  }

  near(mention: Mention, term: Term, most: number): boolean {
    return this.mentions(term).some((other) => this.gap(mention, other) <= most);
  }

  /** True when `term` is close enough to qualify the mention. */
  isQualified(mention: Mention, term: Term, most: number): boolean {
    return this.mentions(term).some(
      (other) => this.gap(mention, other) <= most && !/[,;:]/.test(this.between(mention, other)),
    );
  }

  /** True when `term` stands before the mention, in the same clause. */
  follows(mention: Mention, term: Term, most: number): boolean {
    return this.mentions(term).some((other) => other.end <= mention.start && this.reaches(other, mention, most));
  }

  isQuoted(mention: Mention): boolean {
    return this.mentions(QUOTATION).some(({ start, end }) => start < mention.start && mention.end <= end);
  }

  negationOf(mention: Mention): Negation | undefined {
    const before = (kind: Negation): Negator[] =>
      this.negators(kind)
        .filter((word) => word.start < mention.start && this.reaches(word, mention, REACH[kind]))
        .map((word) => ({ kind, word }));
    const after = (kind: Negation, concept: Negation | 'forbidAfter' = kind): Negator[] =>
      this.negators(concept)
        .filter((word) => this.reachesBack(word, mention))
        .map((word) => ({ kind, word }));
    // The "not" of "do not" is a denial too, and must not win for being as near.
    const distance = ({ kind, word }: Negator): number => this.gap(word, mention) + (kind === 'deny' ? REACH.deny : 0);
    const placed = this.isVerbLast ? after : before;
    const [nearest] = [
      ...placed('needless'),
      ...placed('without'),
      ...before('forbid'),
      ...after('forbid', 'forbidAfter'),
      ...before('deny'),
    ].toSorted((a, b) => distance(a) - distance(b));
    // "Does not work without" and "never call it without" demand the thing.
    return nearest?.kind === 'without' && this.isDoublyNegated(mention, nearest.word) ? undefined : nearest?.kind;
  }

  /** True for the likes of "Never do this:", which govern the list or block below them. */
  opensProhibition(): boolean {
    if (this.prohibits !== undefined) return this.prohibits;
    const end = { start: this.text.replace(/:$/, '').length, end: this.text.length };
    const negators = [...this.negators('forbid'), ...this.negators('deny'), ...this.negators('forbidAfter')];
    return (this.prohibits = negators.some((word) => this.reaches(word, end, REACH.forbid)));
  }

  private search(term: Term): Mention[] {
    const expressions = typeof term === 'string' ? this.expressions(term) : [term];
    return expressions.flatMap((expression) => {
      const mentions: Mention[] = [];
      // `matchAll` would copy the expression for each sentence.
      for (let match = expression.exec(this.text); match; match = expression.exec(this.text)) {
        mentions.push({ start: match.index, end: expression.lastIndex });
        if (match[0] === '') expression.lastIndex += 1;
      }
      return mentions;
    });
  }

  private expressions(concept: Concept): RegExp[] {
    this.languages ??= languagesOf(this.text);
    return this.languages[GRAMMAR.has(concept) ? 'grammar' : 'words'].map((language) => language.expression(concept));
  }

  private between(a: Mention, b: Mention): string {
    return this.text.slice(Math.min(a.end, b.end), Math.max(a.start, b.start));
  }

  /** Less those that are part of a longer phrase with another sense. */
  private negators(kind: Negation | 'forbidAfter'): Mention[] {
    return remembered(this.negating, kind, () => this.findNegators(kind));
  }

  private findNegators(kind: Negation | 'forbidAfter'): Mention[] {
    const words = this.mentions(kind);
    if (kind === 'needless' || words.length === 0) return words;
    const phrases = [...this.mentions('needless'), ...this.mentions('disregard')];
    const others = kind === 'forbidAfter' ? [...phrases, ...this.mentions('without')] : phrases;
    return words.filter(
      (word) => !others.some((other) => overlaps(word, other) && other.end - other.start >= word.end - word.start),
    );
  }

  private isDoublyNegated(mention: Mention, without: Mention): boolean {
    if (this.isVerbLast) {
      const later = this.negators('forbidAfter').filter((word) => word.start >= without.end);
      return later.some((word) => this.gap(without, word) <= 18 && !/[、,]/.test(this.between(without, word)));
    }
    const earlier = [...this.negators('forbid'), ...this.negators('deny')];
    return earlier.some((word) => word.end < mention.start && !/[,;]/.test(this.between(word, mention)));
  }

  /** A clause ends at punctuation or a turn. The commas of a list that ends in "or" do not end it. */
  private reaches(from: Mention, to: Mention, most: number): boolean {
    if (this.gap(from, to) > most) return false;
    const between = this.between(from, to);
    if (/;| - |[—–]|.{13}:(?!\/)/.test(between)) return false;
    const [start, end] = [Math.min(from.end, to.end), Math.max(from.start, to.start)];
    if (this.mentions('turn').some((turn) => turn.start >= start && turn.end <= end)) return false;
    const comma = start + between.lastIndexOf(',');
    return comma < start || this.mentions('or').some((or) => or.start > comma && or.start - comma < 50);
  }

  /** A negation after its verb belongs to the nearest one. */
  private reachesBack(word: Mention, mention: Mention): boolean {
    if (word.end <= mention.end || this.gap(mention, word) > 60 || this.between(mention, word).includes('、'))
      return false;
    const speech = [...this.mentions('tell'), ...this.mentions('show'), ...this.mentions('know')];
    const isAnothers = speech.some((verb) => verb.start >= mention.end && verb.start < word.start);
    return !isAnothers && this.reaches(mention, word, 60);
  }
}
