import type { Language } from '../package/file.js';
import type { Guard } from './guards.js';

/**
 * The language-neutral form that JavaScript and Python are lowered to. It has no statements: only the calls that a
 * file makes, and for each variable every expression that it may hold. Guards say what has happened before each.
 */

export interface Source {
  readonly path: string;
  readonly text: string;
  /** For code inside a string or a command: where that string stands. Findings are reported there. */
  readonly embeddedAt?: Site;
}

export interface Site {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Placed extends Span {
  readonly within: Routine;
}

/** What lowering noticed about how a file is spelled. */
export interface Spelling {
  /** Where machine-made names such as `_0x3fa2` are declared. */
  readonly scrambledNames: number[];
  /** Strings whose plain letters are written as escapes. */
  readonly escapedStrings: Span[];
}

export interface Unit extends Source {
  readonly language: Language;
  /** False where no caller's input will be followed. Guards are a third of a lowered file. */
  readonly keepsGuards: boolean;
  readonly calls: Call[];
  readonly routines: Routine[];
  /** Calls that were taken for an idiom because of their name, as they are written. */
  readonly rewritten: Call[];
  /** Members that are given something named elsewhere, as in `a.push = eval`. */
  readonly aliases: Field[];
  /** Stores over a function of another package, or one that carries traffic or signs, as in `https.request = wrapper`. */
  readonly replacements: { readonly target: Expr; readonly value: Expr }[];
  /** What functions store into their parameters, which their callers then see. */
  readonly filled: { readonly parameter: Variable; readonly record: Fields }[];
  /** Records that have a description, and so may define a tool. */
  readonly described: Fields[];
  /** Reads of the whole environment or of one variable in it. */
  readonly environmentReads: Member[];
  /** Reads of one header of a request or response. */
  readonly headerReads: Member[];
  /** Strings that look like the name of a script. */
  readonly scriptNames: Set<string>;
  readonly spelling: Spelling;
  exports: Expr;
}

/** A variable also stands for each use of its name that is sure to mean it. */
export interface Variable extends Name {
  readonly owner: Routine;
  values: readonly Expr[];
  declaredAt: Guard | undefined;
  /** The assignments, within functions, that gave it some of its values. */
  writes: readonly Guard[];
  /** Its place among its owner's parameters. */
  position: number | 'rest' | 'keywords' | undefined;
  /** A Python parameter's annotation. */
  annotation: Expr | undefined;
  /** The one declared before it in its scope. */
  readonly previous: Variable | undefined;
}

export interface Scope {
  readonly parent: Scope | undefined;
  readonly owner: Routine;
  newest: Variable | undefined;
  size: number;
  /** A bit for each of its names, so that most searches can pass it by. */
  marks: number;
  /** Only a large scope repays one. */
  index: Map<string, Variable> | undefined;
}

export interface Condition {
  readonly test: Expr;
  readonly start: number;
  /** Set when the branch does nothing but leave. */
  readonly leaves: 'process' | 'function' | undefined;
}

/** A function, or the top level of a file. */
export interface Routine extends Span {
  readonly op: 'routine';
  readonly unit: Unit;
  readonly parent: Routine | undefined;
  name: string;
  documentation: string | undefined;
  parameters: readonly Variable[];
  returns: readonly Expr[];
  /** Each way in which it comes back, which throwing is not. */
  exits: readonly { readonly value: Expr; readonly guard: Guard | undefined }[];
  conditions: readonly Condition[];
  /** Both are filled as calls are linked. */
  callers: readonly Call[];
  passedTo: readonly Call[];
}

export interface Text {
  readonly op: 'text';
  readonly text: string;
  readonly type: 'string' | 'number' | 'boolean' | 'pattern';
  /** A pattern's flags. */
  readonly flags?: string;
  /** Where it stands, if its plain letters are written as escapes. */
  readonly escapedAt?: Site;
}

export interface Name {
  readonly op: 'name';
  readonly name: string;
  readonly scope: Scope;
  variable: Variable | undefined;
}

export interface Member extends Placed {
  readonly op: 'member';
  readonly of: Expr;
  readonly key: string | Expr;
}

export interface Call extends Placed {
  readonly op: 'call';
  readonly callee: Expr;
  readonly args: readonly Expr[];
  /** Python's keyword arguments. */
  readonly named: Fields | undefined;
  readonly guard: Guard | undefined;
}

export interface Field {
  /** Null spreads another record into this one. */
  readonly key: string | Expr | null;
  readonly value: Expr;
  /** The type of a Python class's field. */
  readonly annotation?: Expr;
  /** Where it is stored, if that is after its record is made. */
  readonly guard?: Guard | undefined;
}

export interface Fields extends Placed {
  readonly op: 'fields';
  fields: readonly Field[];
  /** For a class: what calling it gives. */
  instance: Expr | undefined;
  /** The key under which it is written in another record. */
  key: string | undefined;
}

export interface List {
  readonly op: 'list';
  readonly items: readonly Expr[];
  /** True when each item may occur any number of times, as after `push` or `map`. */
  readonly open: boolean;
}

/**
 * A `test` compares (`in` is membership, and `truthy` keeps only whether its part holds), an `either` is `&&` or `||`,
 * and a `concat` joins paths (`/`) or is handed to a tag that quotes each hole (`quoting`).
 */
export type Operator = '==' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | '!' | 'truthy' | '&&' | '||' | '/' | 'quoting';

export interface Combination {
  /** `derived` is arithmetic on its parts; a `test` is a comparison, whose result carries none of their data. */
  readonly op: 'concat' | 'either' | 'derived' | 'test';
  readonly parts: readonly Expr[];
  readonly operator: Operator | undefined;
  /** For an `either`: the guards under which each part is the value. */
  readonly guards: readonly (Guard | undefined)[];
}

/** What one call of a function stores into an argument. */
export interface Filling {
  readonly op: 'filling';
  readonly record: Fields;
  readonly routine: Routine;
  readonly call: Call;
}

export type Expr =
  | Text
  | Name
  | Member
  | Call
  | Fields
  | List
  | Routine
  | Combination
  | Filling
  | { readonly op: 'spread'; readonly of: Expr }
  | { readonly op: 'api'; readonly api: string }
  | { readonly op: 'unknown' | 'nothing' };

export const UNKNOWN: Expr = { op: 'unknown' };
/** `null`, `undefined` and `None`. */
export const NOTHING: Expr = { op: 'nothing' };
export const REQUIRE: Expr = { op: 'api', api: 'require' };

/** Stands, within a string, for a part that is not known. */
export const HOLE = '\ue000';
/** Where the scanned files are taken to be installed. */
export const ROOT = '/@package';

/** The start of every list that `extended` builds. */
export const EMPTY: readonly never[] = [];

/** Adds to a list that has one owner. Most stay short, and a first `push` would reserve room for 17. */
export function extended<T>(items: readonly T[], item: T): readonly T[] {
  if (items.length === 0) return [item];
  if (items.length === 1) return [items[0] as T, item];
  if (items.length === 2) return [items[0] as T, items[1] as T, item];
  (items as T[]).push(item);
  return items;
}

export function text(value: string, type: Text['type'] = 'string'): Text {
  return { op: 'text', text: value, type };
}

export function list(items: readonly Expr[], open = false): List {
  return { op: 'list', items, open };
}

export function fieldsOf(fields: readonly Field[], within: Routine, start: number, end: number): Fields {
  return { op: 'fields', fields, instance: undefined, key: undefined, within, start, end };
}

export function combine(
  op: Combination['op'],
  parts: readonly Expr[],
  operator?: Operator,
  guards: Combination['guards'] = EMPTY,
): Combination {
  return { op, parts, operator, guards };
}

export function siteOf({ within, start, end }: Placed): Site {
  return { source: within.unit, start, end };
}

/** The last name in `a.b.c`. */
export function lastName(expr: Expr | undefined): string {
  if (expr?.op === 'name') return expr.name;
  return expr?.op === 'member' && typeof expr.key === 'string' ? expr.key : '';
}

export function emptyUnit(source: Source, language: Language, keepsGuards: boolean): Unit {
  return {
    path: source.path,
    text: source.text,
    embeddedAt: source.embeddedAt,
    language,
    keepsGuards,
    calls: [],
    routines: [],
    rewritten: [],
    aliases: [],
    replacements: [],
    filled: [],
    described: [],
    environmentReads: [],
    headerReads: [],
    scriptNames: new Set(),
    spelling: { scrambledNames: [], escapedStrings: [] },
    exports: NOTHING,
  };
}
