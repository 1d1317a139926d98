import type { Combination, Expr, Variable } from '../syntax/form.js';
import type { Guard } from '../syntax/guards.js';
import { variableOf } from '../syntax/scopes.js';

const MOST_GUARDS = 200;

/** A variable, or a chain of its members, that a test found truthy or falsy. */
interface Flag {
  readonly variable: Variable;
  readonly path: string;
  readonly holds: boolean;
  readonly tested: Guard;
}

function flagsIn(test: Expr, holds: boolean, tested: Guard, path = ''): Flag[] {
  if (test.op === 'name') return [{ variable: variableOf(test), path, holds, tested }];
  if (test.op === 'member' && typeof test.key === 'string')
    return flagsIn(test.of, holds, tested, `.${test.key}${path}`);
  if (path !== '' || (test.op !== 'test' && test.op !== 'either')) return [];
  const { operator, parts } = test;
  const settlesEach = operator === '!' || operator === 'truthy' || operator === (holds ? '&&' : '||');
  return settlesEach ? parts.flatMap((part) => flagsIn(part, operator === '!' ? !holds : holds, tested)) : [];
}

function flagsAt(point: Guard | undefined): Flag[] {
  const flags: Flag[] = [];
  let guard = point;
  for (let count = 0; guard && guard.says !== 'entered' && count < MOST_GUARDS; guard = guard.outer, count++) {
    if (guard.says === 'true' || guard.says === 'false')
      flags.push(...flagsIn(guard.expr, guard.says === 'true', guard));
  }
  return flags;
}

/** Whether the function gives the flag, or a member of its variable, a new value between two tests of it. */
function isSetBetween({ variable, tested }: Flag, second: Flag): boolean {
  // A store has the guard that was current, which after a plain choice is the one from before it.
  const [from, to] = [tested.outer?.order ?? 0, second.tested.order];
  const stores = variable.values.flatMap((value) => (value.op === 'fields' ? value.fields : []));
  return (
    variable.writes.some(({ order }) => order > tested.order && order < to) ||
    stores.some(({ guard }) => guard !== undefined && guard.order >= from && guard.order < to)
  );
}

/**
 * True when one flag, tested both ways, keeps a value from a later point of the same function:
 * `x = flag ? a : b; if (!flag) use(x)` never uses `a`.
 */
export function excludes(use: Guard | undefined, origin: Guard | undefined): boolean {
  if (!use || use.within !== origin?.within) return false;
  const later = flagsAt(use);
  return (
    later.length > 0 &&
    flagsAt(origin).some((first) =>
      later.some(
        (second) =>
          second.variable === first.variable &&
          second.path === first.path &&
          second.holds !== first.holds &&
          second.tested.order > first.tested.order &&
          !isSetBetween(first, second),
      ),
    )
  );
}

/** `a ? b : c`, whose value depends on where it is used. */
export function isChoice(value: Expr): value is Combination {
  return value.op === 'either' && value.operator === undefined && value.guards.length > 0;
}
