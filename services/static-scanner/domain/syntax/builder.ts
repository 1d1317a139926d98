import { combine, EMPTY, extended, fieldsOf, lastName, NOTHING, text, UNKNOWN } from './form.js';
import type { Call, Condition, Expr, Field, Fields, Name, Routine, Scope, Span, Unit, Variable } from './form.js';
import { Guards } from './guards.js';
import { declaredIn, declareIn, hold, newScope, newVariable } from './scopes.js';
import { noteAlias, Stores } from './stores.js';

const SCRAMBLED_NAME = /^(?:a\d+)?_+0x[0-9a-f]{3,}$|^[O0Il1_]{10,}$/;
const SCRIPT_NAME = /^[\w@./-]+\.(?:[cm]?[jt]s|py|sh|rb|php|pl|lua|ps1|bat|cmd|vbs|applescript|jar)$/;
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
    parameters: EMPTY,
    returns: EMPTY,
    exits: EMPTY,
    conditions: EMPTY,
    callers: EMPTY,
    passedTo: EMPTY,
  };
}

/** Such a field describes its record, or adds a handler to another that may have a description. */
function mayDefineTool({ key }: Field, first: Field | undefined): boolean {
  if (key === 'description' || key === 'instructions') return true;
  return first?.key === null && (key === 'execute' || key === 'handler');
}

/** Assembles a unit as a front end walks its syntax tree in source order. */
export class Builder {
  /** Where the text that spans are counted in starts within the file. */
  offset = 0;
  routine: Routine;
  scope: Scope;
  readonly guards = new Guards();
  private routineScope: Scope;
  private readonly stores: Stores;
  /** Generated code names the same few things again and again, and one object does for each. */
  private readonly references = new Map<string, Name>();

  constructor(readonly unit: Unit) {
    this.routine = newRoutine(unit, undefined, '', 0, 0);
    // The outermost scope holds what the file uses without declaring.
    this.scope = this.routineScope = newScope(newScope(undefined, this.routine), this.routine);
    this.stores = new Stores(this.routine);
  }

  string(value: string, span: Span): Expr {
    if (value.length < 4) return text(value);
    if (value.length < LONGEST_PATH && SCRIPT_NAME.test(value)) this.unit.scriptNames.add(value);
    return span.end - span.start > value.length * 3 ? this.escaped(value, span) : text(value);
  }

  private escaped(value: string, span: Span): Expr {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    const escapes = this.unit.text.slice(start, end).match(ESCAPED_LETTER)?.length ?? 0;
    if (escapes * 2 <= value.length || !/^[ -~\n]+$/.test(value)) return text(value);
    this.unit.spelling.escapedStrings.push({ start, end });
    return { ...text(value), escapedAt: { source: this.unit, start, end } };
  }

  /** A later declaration can shadow an outer function's variable, but not one of this function. */
  reference(name: string): Name {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      const variable = declaredIn(scope, name);
      if (variable) return variable;
      if (scope === this.routineScope) break;
    }
    const last = this.references.get(name);
    if (last?.scope === this.scope) return last;
    const reference: Name = { op: 'name', name, scope: this.scope, variable: undefined };
    this.references.set(name, reference);
    return reference;
  }

  member(of: Expr, index: string | Expr, span: Span): Expr {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    const key = typeof index !== 'string' && index.op === 'text' ? index.text : index;
    const member = { op: 'member', of, key, within: this.routine, start, end } as const;
    if (key === 'env' || key === 'environ') this.unit.environmentReads.push(member);
    if (of.op === 'member' && of.key === 'headers') this.unit.headerReads.push(member);
    return member;
  }

  element(of: Expr, span: Span): Expr {
    return this.member(of, UNKNOWN, span);
  }

  fields(fields: readonly Field[], span: Span): Fields {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    const record = fieldsOf(fields, this.routine, start, end);
    let isDescribed = false;
    for (let at = 0; at < fields.length; at++) {
      const field = fields[at] as Field;
      if (field.value.op === 'fields' && typeof field.key === 'string') field.value.key = field.key;
      if (typeof field.key === 'string') this.nameAfter(field.key, field.value);
      noteAlias(this.unit, field);
      isDescribed ||= mayDefineTool(field, fields[0]);
    }
    if (isDescribed) this.unit.described.push(record);
    return record;
  }

  /** A call as written. `invoke` first rewrites the idioms that both languages share. */
  call(callee: Expr, args: readonly Expr[], named: Fields | undefined, span: Span): Call {
    const start = span.start + this.offset;
    const end = span.end + this.offset;
    const { guards, routine: within } = this;
    const call: Call = { op: 'call', callee, args, named, guard: guards.current, within, start, end };
    this.unit.calls.push(call);
    guards.note('returned', call);
    for (let at = 0; at < args.length; at++) {
      const arg = args[at];
      if (arg?.op === 'routine') arg.passedTo = extended(arg.passedTo, call);
    }
    return call;
  }

  /** Keeps a call that an idiom replaced, in case its name was borrowed for a sink. No sink takes a function first. */
  keepAsWritten(callee: Expr, args: readonly Expr[], named: Fields | undefined, { start, end }: Span): void {
    if (args.length === 0 || args[0]?.op === 'routine') return;
    const { offset, routine: within } = this;
    const guard = this.guards.current;
    this.unit.rewritten.push({
      op: 'call',
      callee,
      args,
      named,
      guard,
      within,
      start: start + offset,
      end: end + offset,
    });
  }

  declare(name: string, reach: 'block' | 'function', at: number): Variable {
    if (name.length > 5 && SCRAMBLED_NAME.test(name)) this.unit.spelling.scrambledNames.push(at + this.offset);
    return declareIn(reach === 'block' ? this.scope : this.routineScope, name);
  }

  /** A variable that no name in the source refers to. */
  temporary(): Variable {
    return newVariable('', this.scope);
  }

  parameter(variable: Variable, position: Variable['position'] = this.routine.parameters.length): void {
    variable.position = position;
    this.routine.parameters = extended(this.routine.parameters, variable);
  }

  /** With no value, it is a bare `return`. */
  returns(value?: Expr): void {
    if (value) this.yields(value);
    else this.exit(NOTHING);
    this.guards.hasLeft = true;
  }

  /** Gives the caller a value and carries on. */
  yields(value: Expr): void {
    this.routine.returns = extended(this.routine.returns, value);
    this.exit(value);
  }

  private exit(value: Expr): void {
    const guard = this.guards.current;
    if (this.unit.keepsGuards) this.routine.exits = extended(this.routine.exits, { value, guard });
  }

  throws(): void {
    this.guards.hasLeft = true;
  }

  /** Adds to what a variable or member may be. It takes effect in `finish`, when every declaration is known. */
  assign(target: Expr, value: Expr, says: 'added' | 'assigned' = 'added'): void {
    this.nameAfter(lastName(target), value);
    this.stores.add(target, value, target.op === 'name' ? this.guards.note(says, value, target) : this.guards.current);
  }

  /** `name = value`, after which the variable's earlier values are gone. */
  replace(name: string, value: Expr): void {
    this.assign(this.reference(name), value, 'assigned');
  }

  /** A declaration's value. */
  initialise(variable: Variable, value: Expr): void {
    this.nameAfter(variable.name, value);
    variable.declaredAt = this.guards.current;
    if (value.op !== 'nothing') hold(variable, value);
  }

  private nameAfter(name: string, value: Expr): void {
    if (value.op === 'routine' && value.name === '') value.name = name;
  }

  /** `test ? whenTrue : whenFalse` */
  choice(test: Expr, whenTrue: () => Expr, whenFalse: () => Expr): Expr {
    const parts: Expr[] = [];
    const guards = this.guards.branch(
      test,
      () => parts.push(whenTrue()),
      () => parts.push(whenFalse()),
    );
    return combine('either', parts.slice(), undefined, guards[0] ? guards : EMPTY);
  }

  /** The right side is lowered knowing how the left came out. */
  logical(operator: '&&' | '||', left: Expr, right: () => Expr): Expr {
    const isAnd = operator === '&&';
    const parts = [isAnd && left.op !== 'test' ? combine('test', [left], 'truthy') : left];
    const lower = (): number => parts.push(right());
    const [whenTrue, whenFalse] = this.guards.branch(left, isAnd ? lower : undefined, isAnd ? undefined : lower);
    const guards = isAnd ? [whenFalse, whenTrue] : [whenTrue, whenFalse];
    return combine('either', parts.slice(), operator, whenTrue ? guards : EMPTY);
  }

  condition(test: Expr, start: number, leaves?: Condition['leaves']): void {
    this.routine.conditions = extended(this.routine.conditions, { test, start: start + this.offset, leaves });
  }

  /** Returns the scope to put back when the block ends. */
  openBlock(): Scope {
    const outer = this.scope;
    this.scope = newScope(outer, this.routine);
    return outer;
  }

  /** For an expression that runs later than it is written, as a class field does, and so sees later declarations. */
  later(lower: () => Expr): Expr {
    const { scope, routineScope } = this;
    this.scope = this.routineScope = newScope(scope, this.routine);
    const value = lower();
    this.scope = scope;
    this.routineScope = routineScope;
    return value;
  }

  inRoutine(name: string, span: Span, lower: () => void): Routine {
    const { routine, scope, routineScope } = this;
    const inner = newRoutine(this.unit, routine, name, span.start + this.offset, span.end + this.offset);
    this.routine = inner;
    this.scope = this.routineScope = newScope(scope, inner);
    this.unit.routines.push(inner);
    if (this.unit.keepsGuards) {
      this.guards.inRoutine(inner, () => {
        lower();
        if (!this.guards.hasLeft) this.exit(NOTHING);
      });
    } else lower();
    this.routine = routine;
    this.scope = scope;
    this.routineScope = routineScope;
    return inner;
  }

  finish(): void {
    this.stores.apply();
  }
}
