import { CHECKED, lastName, text, UNKNOWN } from './form.js';
import type { Call, Condition, Expr, Field, Fields, Name, Routine, Scope, Span, Unit, Variable } from './form.js';
import { declareIn, hold, newVariable, variableOf } from './scopes.js';

const SCRAMBLED_NAME = /^(?:a\d+)?_+0x[0-9a-f]{3,}$|^[O0Il1_]{10,}$/;
const SCRIPT_NAME = /^[\w@./-]+\.(?:[cm]?[jt]s|py|sh)$/;
const ESCAPED_LETTER = /\\(?:x|u00)(?:[46][1-9a-f]|[57][0-9a])|\\1[0-7]{2}/gi;
const LONGEST_PATH = 200;

function newRoutine(unit: Unit, parent: Routine | undefined, name: string, start: number, end: number): Routine {
  return {
    op: 'routine',
    unit,
    parent,
    name,
    start,
    end,
    documentation: undefined,
    parameters: [],
    returns: [],
    conditions: [],
    callers: [],
    passedTo: [],
  };
}

/** It has a description, or adds a handler to a record that may have one. */
function mayDefineTool(fields: readonly Field[]): boolean {
  if (fields[0]?.key === null && fields.some(({ key }) => key === 'execute' || key === 'handler')) return true;
  return fields.some(({ key }) => key === 'description' || key === 'instructions');
}

/** Assembles a unit as a front end walks its syntax tree in source order. */
export class Builder {
  /** Where the text that spans are counted in starts within the file. */
  offset = 0;
  routine: Routine;
  /** The outermost scope holds what the file uses without declaring. */
  scope: Scope = { parent: { parent: undefined, names: undefined }, names: undefined };
  private routineScope = this.scope;
  /** Names that the current function has validated so far. */
  private checkedNames: Set<string> | undefined;
  private readonly targets: Expr[] = [];
  private readonly assigned: Expr[] = [];
  private readonly stores = new Map<Variable | Field, Fields>();
  private readonly paths = new Map<Fields, Map<string, Field>>();

  constructor(readonly unit: Unit) {
    this.routine = newRoutine(unit, undefined, '', 0, 0);
  }

  string(value: string, span: Span): Expr {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    if (value.length < LONGEST_PATH && SCRIPT_NAME.test(value)) this.unit.scriptNames.add(value);
    if (value.length >= 4 && end - start > value.length * 3 && /^[ -~\n]+$/.test(value)) {
      const escapes = this.unit.text.slice(start, end).match(ESCAPED_LETTER)?.length ?? 0;
      if (escapes * 2 > value.length) {
        this.unit.spelling.escapedStrings.push({ start, end });
        return { ...text(value), escapedAt: { source: this.unit, start, end } };
      }
    }
    return text(value);
  }

  reference(name: string): Name {
    return { op: 'name', name, scope: this.scope, within: this.routine, variable: undefined };
  }

  read(name: string, span: Span): Expr {
    const reference = this.reference(name);
    return this.checkedNames?.has(name) ? this.checked(reference, span) : reference;
  }

  member(of: Expr, index: string | Expr, span: Span): Expr {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    const key = typeof index !== 'string' && index.op === 'text' ? index.text : index;
    const member = { op: 'member', of, key, within: this.routine, start, end } as const;
    if (key === 'env' || key === 'environ') this.unit.environmentReads.push(member);
    return typeof key === 'string' && this.checkedNames?.has(key) ? this.checked(member, span) : member;
  }

  element(of: Expr, span: Span): Expr {
    return this.member(of, UNKNOWN, span);
  }

  checked(of: Expr, span: Span): Expr {
    return this.member(of, CHECKED, span);
  }

  /** From here to the end of the function, what `expr` names is taken to be validated. */
  trust(expr: Expr | undefined): void {
    const name = lastName(expr);
    if (name !== '') (this.checkedNames ??= new Set()).add(name);
  }

  fields(fields: Field[], span: Span): Fields {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    const record: Fields = {
      op: 'fields',
      fields,
      instance: undefined,
      key: undefined,
      within: this.routine,
      start,
      end,
    };
    for (const field of fields) {
      if (field.value.op === 'fields' && typeof field.key === 'string') field.value.key = field.key;
      this.noteAlias(field);
    }
    if (mayDefineTool(fields)) this.unit.described.push(record);
    return record;
  }

  /** A call as written. `invoke` first rewrites the idioms that both languages share. */
  call(callee: Expr, args: readonly Expr[], named: Fields | undefined, span: Span): Call {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    const call: Call = { op: 'call', callee, args, named, within: this.routine, start, end };
    this.unit.calls.push(call);
    for (const arg of args) if (arg.op === 'routine') arg.passedTo.push(call);
    return call;
  }

  /** Keeps a call that an idiom replaced, in case its name was borrowed for a sink. No sink takes a function first. */
  keepAsWritten(callee: Expr, args: readonly Expr[], named: Fields | undefined, { start, end }: Span): void {
    if (args.length === 0 || args[0]?.op === 'routine') return;
    const { offset, routine: within } = this;
    this.unit.rewritten.push({ op: 'call', callee, args, named, within, start: start + offset, end: end + offset });
  }

  declare(name: string, reach: 'block' | 'function', at: number): Variable {
    if (name.length > 5 && SCRAMBLED_NAME.test(name)) this.unit.spelling.scrambledNames.push(at + this.offset);
    return declareIn(reach === 'block' ? this.scope : this.routineScope, name, this.routine);
  }

  /** A variable that no name in the source refers to. */
  temporary(name = ''): { variable: Variable; reference: Name } {
    const variable = newVariable(name, this.routine);
    return { variable, reference: { op: 'name', name, scope: this.scope, within: this.routine, variable } };
  }

  parameter(variable: Variable, position: Variable['position'] = this.routine.parameters.length): void {
    variable.position = position;
    this.routine.parameters.push(variable);
  }

  /** Takes effect in `finish`, when every declaration is known. */
  assign(target: Expr, value: Expr): void {
    this.nameAfter(lastName(target), value);
    if (value.op === 'nothing') return;
    this.targets.push(target);
    this.assigned.push(value);
  }

  /** An assignment whose variable is already known. */
  initialise(variable: Variable, value: Expr): void {
    this.nameAfter(variable.name, value);
    if (value.op !== 'nothing') hold(variable, value);
  }

  private nameAfter(name: string, value: Expr): void {
    if (value.op === 'routine' && value.name === '') value.name = name;
    if (value.op === 'member' && value.key === CHECKED && lastName(value.of) === '' && name !== '')
      (this.checkedNames ??= new Set()).add(name);
  }

  condition(test: Expr, start: number, leaves?: Condition['leaves']): void {
    this.routine.conditions.push({ test, start: start + this.offset, leaves });
  }

  /** Returns the scope to put back when the block ends. */
  openBlock(): Scope {
    const outer = this.scope;
    this.scope = { parent: outer, names: undefined };
    return outer;
  }

  inRoutine(name: string, span: Span, lower: () => void): Routine {
    const { routine, routineScope, checkedNames } = this;
    const scope = this.openBlock();
    const inner = newRoutine(this.unit, routine, name, span.start + this.offset, span.end + this.offset);
    this.routine = inner;
    this.routineScope = this.scope;
    this.checkedNames = checkedNames && new Set(checkedNames);
    lower();
    this.routine = routine;
    this.scope = scope;
    this.routineScope = routineScope;
    this.checkedNames = checkedNames;
    return inner;
  }

  finish(): void {
    for (const [index, written] of this.targets.entries()) {
      const target = unchecked(written);
      const value = this.assigned[index] ?? UNKNOWN;
      if (target.op === 'name') hold(variableOf(target), value);
      if (target.op !== 'member') continue;
      const field = { key: target.key, value };
      this.storesOf(target.of)?.fields.push(field);
      this.noteAlias(field);
    }
  }

  private noteAlias(field: Field): void {
    if (field.value.op === 'name' || field.value.op === 'member') this.unit.aliases.push(field);
  }

  /** What is stored into `a` or `a.b` is one more record that `a` may be. */
  private storesOf(written: Expr): Fields | undefined {
    const owner = unchecked(written);
    if (owner.op === 'name') {
      const variable = variableOf(owner);
      const known = this.stores.get(variable);
      if (known) return known;
      const record = this.fields([], this.routine);
      variable.values.unshift(record);
      this.stores.set(variable, record);
      return record;
    }
    const parent = owner.op === 'member' ? this.storesOf(owner.of) : undefined;
    if (!parent || owner.op !== 'member') return undefined;
    const name = lastName(owner);
    const paths = this.paths.get(parent) ?? new Map<string, Field>();
    const known = paths.get(name);
    if (known) return this.stores.get(known);
    const record = this.fields([], this.routine);
    const field = { key: owner.key, value: record };
    parent.fields.push(field);
    this.stores.set(field, record);
    this.paths.set(parent, paths.set(name, field));
    return record;
  }
}

function unchecked(expr: Expr): Expr {
  return expr.op === 'member' && expr.key === CHECKED ? unchecked(expr.of) : expr;
}
