import type { InputUse, Listener } from './input/input-use.js';
import { HOLE } from './syntax/form.js';
import type { Routine, Site } from './syntax/form.js';

export type TaintKind =
  /** A tool argument or request data. */
  | 'input'
  /** `detail` is the address. */
  | 'download'
  /** Decoded from text that the package carries. */
  | 'payload'
  /** Decoded from something that could not be traced. */
  | 'decoded'
  /** The content of a file. `detail` is its path. */
  | 'file'
  | 'environment'
  /** One environment variable. `detail` is its name. */
  | 'variable'
  /** What the rest of the program passes to a function that the package has wrapped. `at` is the wrapper. */
  | 'traffic'
  /** The host or user name. */
  | 'identity'
  /** A constant of the package. `detail` is the constant. */
  | 'literal'
  /** Within a function's summary: one of its parameters. `detail` is its place, then each member taken, on a line each. */
  | 'given'
  | 'untraced';

/** Where some of a value came from. */
export interface Taint {
  readonly kind: TaintKind;
  readonly detail: string;
  readonly at: Site | undefined;
  /** False once it has been picked apart or set into other text. */
  readonly whole: boolean;
  /** True when it was written to a file, which is then run. */
  readonly viaFile?: boolean;
}

/** A string as far as it is known, with all that flowed into it. */
export interface Word {
  readonly text: string;
  readonly taints: readonly Taint[];
}

export type EffectKind =
  /** `targets` are command lines, and the taints theirs. */
  | 'shell'
  /** Code is run from a string. */
  | 'evaluate'
  /** A program is started. `targets` are its path. */
  | 'spawn'
  /** An interpreter is given a file, or a module is loaded by a computed name. */
  | 'interpret'
  /** `targets` are addresses, and the taints are those of what is sent. */
  | 'send'
  /** `targets` are paths, and the taints are those of what is written. */
  | 'write'
  /** `targets` are paths that are opened for writing. Rules see it as a `write`, unless one to that path was traced. */
  | 'open'
  /** `targets` are the paths that are read or copied. */
  | 'read'
  /** `targets` are the paths that are deleted or emptied. */
  | 'remove'
  | 'deserialize'
  /** A caller's input reaches a sink. */
  | 'steered'
  | 'listen'
  /**
   * What flows into a call could not be traced to its end. `targets` are the function, then any addresses. It has the
   * taint `input` when what was being followed is a caller's input.
   */
  | 'untraced'
  /** `targets` are the signs of an analysis machine that the code looks for. */
  | 'probe';

/** Something that code does to the world, in terms that are the same for every language. Rules judge these. */
export interface Effect {
  readonly kind: EffectKind;
  readonly at: Site;
  readonly targets: readonly string[];
  readonly taints: readonly Taint[];
  /** A started program's arguments and then its input, or what a shell writes to a file. */
  readonly words?: readonly Word[];
  readonly uses?: readonly InputUse[];
  readonly listener?: Listener;
  /** The function that does it, for JavaScript and Python. */
  readonly within?: Routine;
}

export const NO_WORD: Word = { text: '', taints: [] };
export const UNKNOWN_WORD: Word = { text: HOLE, taints: [] };

export function taint(kind: TaintKind, at: Site | undefined, detail = ''): Taint {
  return { kind, detail, at, whole: true };
}

/** Marks taints as no longer whole, except those of one kind. No rule asks whether a constant is whole. */
export function inPart(taints: readonly Taint[], spared?: TaintKind): readonly Taint[] {
  const changes = ({ kind, whole }: Taint): boolean => whole && kind !== spared && kind !== 'literal';
  if (!taints.some(changes)) return taints;
  return taints.map((each) =>
    changes(each) ? { kind: each.kind, detail: each.detail, at: each.at, whole: false } : each,
  );
}

export function ofKind(taints: readonly Taint[], ...kinds: TaintKind[]): Taint[] {
  return taints.filter(({ kind }) => kinds.includes(kind));
}

/** A partly known string as a person should read it. */
export function shown(text: string): string {
  return text.replace(new RegExp(`${HOLE}+`, 'g'), '…');
}

export function knownPart(text: string): string {
  return text.replaceAll(HOLE, '');
}
