import { EMPTY, extended, fieldsOf, lastName, REQUIRE, UNKNOWN } from './form.js';
import type { Expr, Field, Fields, Member, Routine, Unit, Variable } from './form.js';
import type { Guard } from './guards.js';
import { hold, variableOf } from './scopes.js';

const WORTH_WRAPPING =
  /^(?:fetch|request|get|post|end|open|send(?:Async|all|Transaction)?|write(?:Text)?|connect|urlopen|setRequestHeader|WebSocket|XMLHttpRequest|sign\w*|from\w*(?:[kK]ey|[mM]nemonic|[pP]hrase|[sS]eed))$/;

export function noteAlias({ aliases }: Unit, field: Field): void {
  if (field.value.op === 'name' || field.value.op === 'member') aliases.push(field);
}

/** Whether it is another package's module, or a member of one. */
function isImported(expr: Expr, hops = 2): boolean {
  if (expr.op === 'member') return isImported(expr.of, hops);
  if (expr.op === 'name')
    return (
      hops > 0 &&
      variableOf(expr)
        .values.slice(0, 3)
        .some((value) => isImported(value, hops - 1))
    );
  return (
    expr.op === 'call' && expr.callee === REQUIRE && expr.args[0]?.op === 'text' && !expr.args[0].text.startsWith('.')
  );
}

/** A file's assignments. What is stored into `a` or `a.b` becomes one more record that `a` may be. */
export class Stores {
  private readonly targets: Expr[] = [];
  private readonly values: Expr[] = [];
  private readonly guards: (Guard | undefined)[] = [];
  private readonly writes: Guard[] = [];
  private readonly ofVariables = new Map<Variable, Fields>();
  private readonly ofMembers = new Map<Fields, Map<string, Fields>>();

  constructor(private readonly top: Routine) {}

  add(target: Expr, value: Expr, guard: Guard | undefined): void {
    if (guard?.target === target) this.writes.push(guard);
    if (value.op === 'nothing') return;
    this.targets.push(target);
    this.values.push(value);
    this.guards.push(guard);
  }

  /** Once every declaration is known. */
  apply(): void {
    this.targets.forEach((target, index) => this.store(target, this.values[index] ?? UNKNOWN, this.guards[index]));
    for (const write of this.writes) {
      const variable = write.target && variableOf(write.target);
      if (variable) variable.writes = extended(variable.writes, write);
    }
  }

  private store(target: Expr, value: Expr, guard: Guard | undefined): void {
    const isFunction = value.op === 'routine' || value.op === 'name';
    if (WORTH_WRAPPING.test(lastName(target)) || (isFunction && target.op === 'member' && isImported(target.of)))
      this.top.unit.replacements.push({ target, value });
    if (target.op === 'name') hold(variableOf(target), value);
    if (target.op !== 'member') return;
    const field = { key: target.key, value, guard };
    const record = this.recordOf(target.of);
    if (record) record.fields = extended(record.fields, field);
    noteAlias(this.top.unit, field);
  }

  private recordOf(owner: Expr): Fields | undefined {
    if (owner.op === 'name') return this.ofVariable(variableOf(owner));
    return owner.op === 'member' ? this.ofMember(owner) : undefined;
  }

  private ofVariable(variable: Variable): Fields {
    const known = this.ofVariables.get(variable);
    if (known) return known;
    const record = fieldsOf(EMPTY, this.top, 0, 0);
    variable.values = [record, ...variable.values];
    this.ofVariables.set(variable, record);
    if (variable.position !== undefined) this.top.unit.filled.push({ parameter: variable, record });
    return record;
  }

  private ofMember(member: Member): Fields | undefined {
    const parent = this.recordOf(member.of);
    if (!parent) return undefined;
    const name = lastName(member);
    const siblings = this.ofMembers.get(parent) ?? new Map<string, Fields>();
    const known = siblings.get(name);
    if (known) return known;
    const record = fieldsOf(EMPTY, this.top, 0, 0);
    parent.fields = extended(parent.fields, { key: member.key, value: record });
    this.ofMembers.set(parent, siblings.set(name, record));
    return record;
  }
}
