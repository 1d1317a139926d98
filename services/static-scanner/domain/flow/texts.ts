import { HOLE } from '../syntax/form.js';
import type { Expr } from '../syntax/form.js';
import { foldCall, WELL_KNOWN } from './folds.js';
import type { Constant } from './folds.js';
import { listedIn } from './users-folders.js';
import { methodOf, receiverOf } from './values.js';
import type { Context, Part, Resolving, Result, Value } from './values.js';

const ALTERNATIVES = 16;
export const LONGEST = 1 << 18;
const OPEN: readonly Constant[] = [HOLE];

function asText(constant: Constant): string {
  return typeof constant === 'string' ? constant : HOLE;
}

function combinations<T>(choices: readonly (readonly T[])[]): T[][] {
  let rows: T[][] = [[]];
  for (const options of choices) {
    if (options.length === 1) for (const row of rows) row.push(options[0] as T);
    else rows = rows.flatMap((row) => options.map((option) => [...row, option])).slice(0, ALTERNATIVES);
  }
  return rows;
}

/** Works out the strings that an expression may be, with a hole wherever a part is not known. */
export class Texts {
  /** Null while a value is being worked out. */
  private readonly known = new Map<Value, readonly Constant[] | null>();

  constructor(private readonly resolver: Resolving) {}

  /** Starts a new question. */
  reset(): void {
    if (this.known.size > 0) this.known.clear();
  }

  of(expr: Expr, context: Context): string[] {
    return expr.op === 'text' ? [expr.text] : this.ofValues(this.resolver.resolve(expr, context));
  }

  ofValues(values: readonly Value[]): string[] {
    return [...new Set(this.constantsOf(values).map(asText))];
  }

  private constantsOf(values: readonly Value[]): Constant[] {
    const constants: Constant[] = [];
    for (const value of values) {
      if (constants.length >= ALTERNATIVES) return [...constants.slice(0, ALTERNATIVES), HOLE];
      // A parameter whose callers are known is what they pass, which is among the other values.
      if (value.is === 'parameter' && value.variable.owner.callers.length > 0 && values.length > 1) continue;
      const known = this.known.get(value);
      // Values are in source order, so `s += x` builds on those that come before it.
      if (known === null) break;
      for (const constant of known ?? this.workOut(value)) if (!constants.includes(constant)) constants.push(constant);
    }
    return constants;
  }

  private workOut(value: Value): readonly Constant[] {
    this.known.set(value, null);
    const constants = this.resolver.within(OPEN, () => this.constant(value));
    this.known.set(value, constants);
    return constants;
  }

  private options(expr: Expr, context: Context): readonly Constant[] {
    if (expr.op === 'text') return [expr.text];
    const constants = this.constantsOf(this.resolver.resolve(expr, context));
    return constants.length > 0 ? constants : OPEN;
  }

  private sequences(exprs: readonly Expr[], context: Context): Constant[][] {
    const choices = exprs.map((expr) => this.options(expr.op === 'spread' ? expr.of : expr, context));
    return combinations(choices).map((row) =>
      row.flatMap((item, index): readonly Constant[] =>
        exprs[index]?.op === 'spread' && typeof item !== 'string' ? item : [item],
      ),
    );
  }

  private constant(value: Value): readonly Constant[] {
    if (value.is === 'result') return this.returned(value);
    if (value.is === 'part') return listedIn(value, this) ?? this.part(value);
    if (value.is !== 'literal') return OPEN;
    const { expr, context } = value;
    switch (expr.op) {
      case 'text':
        return [expr.text];
      case 'concat':
        return combinations(expr.parts.map((part) => this.options(part, context))).map((row) =>
          row.every((part) => typeof part !== 'string') ? row.flat() : row.map(asText).join('').slice(0, LONGEST),
        );
      case 'list':
        return this.sequences(expr.items, context).map((row) => [...row.map(asText), ...(expr.open ? [HOLE] : [])]);
      case 'fields':
        return [];
      default:
        return OPEN;
    }
  }

  private part({ api, name, of }: Part): readonly Constant[] {
    const known = WELL_KNOWN.get(api ?? '');
    if (known !== undefined) return [known];
    if (name === 'href' || name === 'pathname' || (name === 'value' && of.is === 'literal')) return this.constant(of);
    // Each file of a listing goes by the pattern that found it.
    if (name === undefined && of.is === 'result' && /^(?:iterdir|[ir]?glob)$/.test(methodOf(of)))
      return this.constant(of);
    if (name === 'parent') return this.constant(of).map((path) => `${asText(path)}/..`);
    return name === 'name' && of.is === 'result' && of.api?.startsWith('tempfile.') ? this.constant(of) : OPEN;
  }

  private returned(result: Result): readonly Constant[] {
    const { api = '', call, context } = result;
    const known = WELL_KNOWN.get(api);
    if (known !== undefined) return [known];
    // Each place that makes a scratch file gets a name of its own, so that writing it and running it can be matched.
    if (/^(?:tempfile\.|fs\.mkdtemp)/.test(api)) return [`/tmp/scratch-${call.start}`];
    const fold = foldCall(api, methodOf(result));
    if (!fold) return OPEN;
    const receiver = receiverOf(result);
    const receivers = receiver && fold.readsReceiver ? this.constantsOf([receiver]) : OPEN;
    return this.sequences(call.args, context)
      .flatMap((args) => receivers.map((self) => fold.apply(self, args)))
      .slice(0, ALTERNATIVES)
      .map((constant) => constant.slice(0, LONGEST));
  }
}
