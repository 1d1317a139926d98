import type { Call, Routine, Variable } from '../syntax/form.js';
import type { Context, Frame } from './values.js';

const MOST_CONTEXTS = 24;

export function frameOf(routine: Routine, call: Call, caller: Context, outer: Context): Frame {
  return { routine, call, caller, outer, depth: (caller?.depth ?? 0) + 1, variables: new Map() };
}

export function isRunning(routine: Routine, context: Context): boolean {
  for (let frame = context; frame; frame = frame.caller) if (frame.routine === routine) return true;
  return false;
}

/** The innermost frame on which a variable's value can depend. */
export function frameFor({ owner }: Variable, context: Context): Context {
  for (let frame = context; frame; frame = frame.outer) {
    for (let routine: Routine | undefined = owner; routine; routine = routine.parent) {
      if (routine === frame.routine) return frame;
    }
  }
  return undefined;
}

/** Each way in which a function is reached, so that one caller's address is not paired with another's secret. */
export function contextsOf(routine: Routine | undefined, depth: number): Context[] {
  if (!routine || depth === 0) return [undefined];
  const { callers, parameters, passedTo } = routine;
  if (callers.length === 0 || parameters.every(({ position }) => position === undefined))
    return contextsOf(routine.parent, depth);
  if (callers.length > MOST_CONTEXTS) return [undefined];
  const framed = (contexts: (call: Call) => Context[]): Context[] =>
    callers.flatMap((call) => contexts(call).map((caller) => frameOf(routine, call, caller, undefined)));
  const deep = framed((call) => contextsOf(call.within, depth - 1));
  return [
    ...(deep.length > MOST_CONTEXTS ? framed(() => [undefined]) : deep),
    ...(passedTo.length > 0 ? [undefined] : []),
  ];
}
