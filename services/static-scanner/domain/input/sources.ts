import { frameFor, isRunning } from '../flow/frames.js';
import { argumentFor, constructorOf, fieldsFor, isReplacedAfter, itemsFor } from '../flow/records.js';
import type { Context } from '../flow/values.js';
import { HOLE, lastName, REQUIRE, UNKNOWN } from '../syntax/form.js';
import type { Call, Expr, Fields, List, Member, Variable } from '../syntax/form.js';
import type { Guard } from '../syntax/guards.js';
import { variableOf } from '../syntax/scopes.js';
import type { Calls } from './calls.js';
import { excludes, isChoice } from './exclusion.js';

/** In an access path: any element or field, and any key. */
export const ANY = '*';
export const KEYS = `${HOLE}keys`;
/** Ends an access path: the value with all that it holds. */
export const THROUGHOUT = `${HOLE}all`;

const LONGEST_PATH = 5;
const MOST_NAMES = 4;
const MOST_ITEMS = 64;
/** Calls whose result has the fields and elements of their first argument. */
const COPIES_ARGUMENT =
  /^(?:(?:safeP|p)arse(?:Async)?|model_validate|parse_obj|structuredClone|deepcopy|loads|list|tuple|set|sorted|reversed|Set|from|all|fromEntries)$/;
const COPIES_RECEIVER = /^(?:copy|model_dump|dict|flat|sort|toSorted)$/;

/** A part of an expression's value, as it is at one point of one call. */
export interface Spot {
  readonly expr: Expr;
  /** The members that are still to be taken. */
  readonly path: readonly string[];
  readonly guard: Guard | undefined;
  readonly context: Context;
  /** It follows the other sources in a list, and is not one more choice. */
  readonly isAppended?: boolean;
}

export function spotOf(
  expr: Expr,
  { guard, context }: Pick<Spot, 'guard' | 'context'>,
  path: readonly string[] = [],
): Spot {
  return { expr, path, guard, context };
}

export const isIndex = (step: string | undefined): boolean => step === ANY || /^\d+$/.test(step ?? '');

/** The name that an access path takes first, unless any will do, and the rest of it. */
function stepOf(path: readonly string[]): [string | undefined, readonly string[]] {
  const [name] = path;
  return [name === ANY || name?.startsWith(HOLE) ? undefined : name, name === THROUGHOUT ? path : path.slice(1)];
}

/** The newest guard that bears on a variable's value. Undefined when any of its values may hold. */
function lastChange(variable: Variable, guard: Guard | undefined): Guard | undefined {
  const { owner, writes } = variable;
  for (let last = guard; last; last = last.outer) {
    const { says, target, order, outer, within } = last;
    if ((says === 'entered' && within === owner) || (target && variableOf(target) === variable)) return last;
    // A closure may run after its function has gone on.
    if (says === 'entered' && writes.some((write) => write.within === owner && write.order > order)) return undefined;
    if (says === 'joined' && writes.some((write) => write.order > (outer?.order ?? 0) && write.order < order))
      return last;
  }
  return undefined;
}

/** One expression may be both a declaration's value and an assignment's, so each write takes away one value. */
function withoutWrites(values: readonly Expr[], writes: readonly Guard[]): readonly Expr[] {
  if (writes.length === 0) return values;
  const left = new Map<Expr, number>();
  for (const { expr } of writes) left.set(expr, (left.get(expr) ?? 0) + 1);
  return values.filter((value) => {
    const count = left.get(value) ?? 0;
    left.set(value, count - 1);
    return count <= 0;
  });
}

/** Whether a parameter here is what was passed, with no assignment in between. */
export function isAsPassed(parameter: Variable, guard: Guard | undefined): boolean {
  return parameter.writes.length === 0 || (lastChange(parameter, guard)?.says ?? 'entered') === 'entered';
}

/** Takes one step back from an expression, to wherever its value comes from, keeping track of the guards there. */
export class Sources {
  constructor(
    private readonly calls: Calls,
    /** Whether the call needs a frame of its own. */
    private readonly needsFrame: (call: Call, context: Context) => boolean,
    /** Whether a parameter's callers need not be asked. */
    private readonly isFilled: (parameter: Variable) => boolean,
  ) {}

  /** Undefined when the expression makes its value itself. */
  of(spot: Spot): Spot[] | undefined {
    const { expr, path, guard, context } = spot;
    switch (expr.op) {
      case 'name':
        return this.variable(variableOf(expr), spot);
      case 'member':
        return path.length >= LONGEST_PATH
          ? []
          : this.namesOf(expr.key, context).map((name) => spotOf(expr.of, spot, [name, ...path]));
      case 'either':
        return expr.parts.map((part, index) => spotOf(part, { guard: expr.guards[index] ?? guard, context }, path));
      case 'spread':
        return [spotOf(expr.of, spot, [ANY, ...path])];
      case 'filling':
        if (isRunning(expr.routine, context)) return [];
        return [
          spotOf(
            expr.record,
            { guard: undefined, context: this.calls.frame(expr.routine, expr.call, context, undefined) },
            path,
          ),
        ];
      case 'fields':
        return this.fields(expr, spot);
      case 'list':
        return path.length > 0 ? this.items(expr, spot) : undefined;
      case 'call':
        return this.result(expr, spot);
      default:
        return undefined;
    }
  }

  private namesOf(key: Member['key'], context: Context): string[] {
    if (typeof key === 'string') return [key];
    const names = key === UNKNOWN ? [] : this.calls.texts(key, context);
    return names.length === 0 || names.length > MOST_NAMES || names.some((name) => name.includes(HOLE)) ? [ANY] : names;
  }

  /** The values that reach this point: an assignment hides those before it. */
  private variable(variable: Variable, { path, guard, context: inner }: Spot): Spot[] {
    const context = frameFor(variable, inner);
    const { owner, writes, values, declaredAt } = variable;
    const at = (expr: Expr, where: Guard | undefined): Spot => spotOf(expr, { guard: where, context }, path);
    const ways = (value: Expr, where: Guard | undefined): Spot[] => {
      const open = isChoice(value) && value.guards.map((way) => !excludes(guard, way));
      if (!open || open.every(Boolean)) return [at(value, where)];
      return value.parts.flatMap((part, index) => (open[index] ? [at(part, value.guards[index])] : []));
    };
    const declared = withoutWrites(values, writes);
    const remote = writes.filter(({ within }) => within !== owner).map((write) => at(write.expr, write.outer));
    const initial = (): Spot[] => [
      ...this.passed(variable, path, context),
      ...declared.flatMap((value) => ways(value, declaredAt)),
    ];
    if (writes.length === 0) return initial();

    const last = lastChange(variable, guard);
    if (!last) return [...initial(), ...writes.map((write) => at(write.expr, write.outer))];
    const { says, outer, expr, within } = last;
    if (says === 'entered') return [...initial(), ...remote];
    if (says === 'joined') return last.branches.filter((way) => !excludes(guard, way)).map((way) => at(variable, way));
    if (says === 'added')
      return [at(variable, outer), { ...at(expr, outer), isAppended: expr.op === 'list' && path.length === 0 }];
    const stores = declared.filter((value) => value.op === 'filling' || (value.op === 'fields' && value.end === 0));
    return [...ways(expr, outer), ...stores.map((value) => at(value, undefined)), ...(within === owner ? remote : [])];
  }

  private passed(variable: Variable, path: readonly string[], context: Context): Spot[] {
    if (variable.position === undefined) return [];
    const from = (call: Call, caller: Context): Spot[] => {
      const argument = argumentFor(variable, call);
      return argument ? [spotOf(argument, { guard: call.guard, context: caller }, path)] : [];
    };
    if (context?.routine === variable.owner) return from(context.call, context.caller);
    if (this.isFilled(variable)) return [];
    return this.calls
      .callersOf(variable.owner)
      .flatMap((call) => from(call, call.within === variable.owner.parent ? context : undefined));
  }

  private fields(record: Fields, spot: Spot): Spot[] {
    const [name] = spot.path;
    // A record is no text, and an object of a class is not its data.
    if (name === undefined || (name === THROUGHOUT && record.instance)) return [];
    const [wanted, rest] = stepOf(spot.path);
    const fields = fieldsFor(record, wanted);
    return fields.slice(0, MOST_ITEMS).flatMap(({ key, value, guard = spot.guard }, index) => {
      const place = { guard, context: spot.context };
      if (key === null) return isReplacedAfter(record, fields, index, wanted) ? [] : [spotOf(value, place, spot.path)];
      if (name === KEYS) return typeof key === 'string' ? [] : [spotOf(key, place)];
      const names = wanted === undefined ? [ANY] : this.namesOf(key, spot.context);
      return names.includes(ANY) || names.includes(name) ? [spotOf(value, place, rest)] : [];
    });
  }

  private items(list: List, spot: Spot): Spot[] {
    const [wanted, rest] = stepOf(spot.path);
    const items = itemsFor(list, wanted) ?? [];
    return items.slice(0, MOST_ITEMS).map((item) => spotOf(item, spot, rest));
  }

  private result(call: Call, spot: Spot): Spot[] | undefined {
    const { path, context } = spot;
    const here = { guard: call.guard, context };
    if (call.callee === REQUIRE) return this.module(call, path);
    const { routines, classes, api } = this.calls.calleesOf(call, context);
    if (routines.length + classes.length === 0) return this.copied(call, api, path, here);
    const instances = classes.flatMap((record) => [
      ...(record.instance ? [spotOf(record.instance, { guard: undefined, context: undefined }, path)] : []),
      ...(call.named && !constructorOf(record) ? [spotOf(call.named, here, path)] : []),
    ]);
    const returned = routines.flatMap(({ routine, outer }) => {
      if (isRunning(routine, context)) return [];
      const frame = this.needsFrame(call, context)
        ? this.calls.frame(routine, call, context, outer)
        : this.calls.blankFrame(routine, call);
      return routine.exits.map(({ value, guard }) => spotOf(value, { guard, context: frame }, path));
    });
    return [...instances, ...returned];
  }

  private module(call: Call, path: readonly string[]): Spot[] {
    const nowhere = { guard: undefined, context: undefined };
    return this.calls.values(call, undefined).flatMap((value) => {
      const exports: Expr | undefined =
        value.is === 'api' ? { op: 'api', api: value.api } : value.is === 'module' ? value.unit?.exports : undefined;
      const paths = path[0] === 'default' ? [path, path.slice(1)] : [path];
      return exports ? paths.map((each) => spotOf(exports, nowhere, each)) : [];
    });
  }

  /** The language's and libraries' ways to copy a record, or to look into one. */
  private copied(
    call: Call,
    api: string,
    path: readonly string[],
    here: Pick<Spot, 'guard' | 'context'>,
  ): Spot[] | undefined {
    const name = lastName(call.callee);
    const [first, second] = call.args;
    const receiver = call.callee.op === 'member' && !api.startsWith('Object.') ? call.callee.of : first;
    const [step, side, ...rest] = path;
    if (!receiver || /^(?:url|path|shell-quote|ipaddr\.js|Buffer)\./.test(api)) return undefined;
    if (name === 'cast' && second) return [spotOf(second, here, path)];
    if (api === 'Promise.resolve' || (first && COPIES_ARGUMENT.test(name)))
      return first && [spotOf(first, here, name.startsWith('safeParse') && step === 'data' ? path.slice(1) : path)];
    if (COPIES_RECEIVER.test(name)) return [spotOf(receiver, here, path)];
    if (name === 'json' && !first) return [spotOf(receiver, here, ['json', ...path])];
    if ((name === 'get' || (name === 'pop' && first?.op === 'text')) && first && receiver !== first) {
      const found = this.namesOf(first.op === 'text' ? first.text : first, here.context).map((key) =>
        spotOf(receiver, here, [key, ...path]),
      );
      return second ? [...found, spotOf(second, here, path)] : found;
    }
    if (name === 'keys') return [spotOf(receiver, here, [KEYS])];
    if (name === 'values') return [spotOf(receiver, here, [ANY, ...path.slice(1)])];
    if (name !== 'entries' && name !== 'items' && name !== 'enumerate') return undefined;
    if (side === '0') return name === 'enumerate' ? [] : [spotOf(receiver, here, [KEYS])];
    return [spotOf(receiver, here, [ANY, ...rest])];
  }
}
