import { posix } from 'node:path';
import { ROOT, text } from './form.js';
import type { Expr, Name, Routine, Scope, Source, Variable } from './form.js';

/** The value of a name by which a file refers to itself or to its folder. */
export function ownPath(name: string, { path }: Source): Expr | undefined {
  if (name === '__filename' || name === '__file__') return text(`${ROOT}/${path}`);
  return name === '__dirname' ? text(posix.dirname(`${ROOT}/${path}`)) : undefined;
}

export function newVariable(name: string, owner: Routine): Variable {
  return { name, owner, values: [], position: undefined, annotation: undefined };
}

/** Most variables hold one value, and a first `push` would reserve room for 17. */
export function hold(variable: Variable, value: Expr): void {
  if (variable.values.length === 0) variable.values = [value];
  else variable.values.push(value);
}

export function declareIn(scope: Scope, name: string, owner: Routine): Variable {
  scope.names ??= new Map();
  const known = scope.names.get(name);
  if (known) return known;
  const variable = newVariable(name, owner);
  scope.names.set(name, variable);
  return variable;
}

/** Looked up only when needed, and so after hoisting. A name that nothing declares is the runtime's own. */
export function variableOf(reference: Name): Variable {
  if (reference.variable) return reference.variable;
  let scope = reference.scope;
  let variable = scope.names?.get(reference.name);
  while (!variable && scope.parent) {
    scope = scope.parent;
    variable = scope.names?.get(reference.name);
  }
  if (!variable) {
    let top = reference.within;
    while (top.parent) top = top.parent;
    variable = declareIn(scope, reference.name, top);
    variable.values.push(
      ownPath(reference.name, top.unit) ?? { op: 'api', api: reference.name },
      ...wildcardImports(scope, reference.name, top),
    );
  }
  return (reference.variable = variable);
}

/** The variable that holds every module of a `from m import *`. */
export const WILDCARD = '*';

function wildcardImports(scope: Scope, key: string, within: Routine): Expr[] {
  const modules = scope.names?.get(WILDCARD)?.values ?? [];
  return modules.map((of) => ({ op: 'member', of, key, within, start: 0, end: 0 }));
}
