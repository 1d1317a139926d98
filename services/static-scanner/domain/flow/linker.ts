import { extended, HOLE, lastName } from '../syntax/form.js';
import type { Call, Expr, Routine, Unit, Variable } from '../syntax/form.js';
import { isIdiom } from '../syntax/idioms.js';
import { variableOf } from '../syntax/scopes.js';
import { loadsModules } from './api-names.js';
import { TAKES_CALLBACK } from './apis.js';
import { constructorOf } from './records.js';
import type { Resolver } from './resolver.js';
import { apiOf, routinesIn } from './values.js';
import type { Value } from './values.js';

const STEPS = 250;
/** Methods of strings, lists and maps. They are most of all calls, and lead neither to a sink nor to the package's own code. */
const ORDINARY = new Set(
  `push pop shift unshift slice splice indexOf lastIndexOf includes join split replace replaceAll trim toString charAt
   charCodeAt substring substr startsWith endsWith toLowerCase toUpperCase has set add keys values entries test match
   concat sort hasOwnProperty isArray stringify defineProperty max min floor round abs append strip lower startswith
   endswith items format`.split(/\s+/),
);
/** Worth a second look on an object that arrived as a parameter. */
const TELLING = new Set(
  'exec execFile spawn system popen Popen run request post get write end send sendall writeFile writeFileSync write_text'.split(
    ' ',
  ),
);
/** No member has this name. */
const CALLED_ITSELF = `${HOLE}()`;

/** A call, with one thing outside the package that it may reach. */
export interface OutsideCall {
  readonly call: Call;
  readonly api: string;
}

/** All that a callee may be. */
interface Targets {
  readonly routines: Routine[];
  readonly apis: string[];
}

/** Works out what each call calls: one of the package's functions, which learns of its caller, or something outside. */
export class Linker {
  private throughParameters: Call[] = [];
  /** Ordinary method names under which the package keeps a sink. */
  private readonly borrowed = new Set<string>();
  /** Most calls are `f()` or `a.f()`, and repeat an earlier one. */
  private known = new Map<Variable, Map<string, Targets>>();

  constructor(
    private readonly resolver: Resolver,
    private readonly matters: (api: string) => boolean,
  ) {}

  /** Before any unit is linked, since the name may be used in another. */
  noteBorrowedNames({ aliases }: Unit): void {
    for (const { key, value } of aliases) {
      if (typeof key !== 'string' || !(ORDINARY.has(key) || isIdiom(key))) continue;
      if (this.findTargets(value).apis.length > 0) this.borrowed.add(key);
    }
  }

  link(unit: Unit): OutsideCall[] {
    const found: OutsideCall[] = [];
    for (const call of unit.calls) {
      const { callee } = call;
      const name = lastName(callee);
      if (callee.op === 'member' && ORDINARY.has(name) && !this.borrowed.has(name)) continue;
      const owner = callee.op === 'member' && TELLING.has(name) ? callee.of : callee;
      if (owner.op === 'name' && variableOf(owner).position !== undefined) this.throughParameters.push(call);
      else this.connect(call, found);
    }
    for (const call of unit.rewritten) {
      if (call.callee.op === 'member' && !this.borrowed.has(lastName(call.callee))) continue;
      for (const api of this.targetsOf(call.callee).apis) if (!loadsModules(api)) found.push({ call, api });
    }
    this.known = new Map();
    return found;
  }

  /** Calls of a function or module that was passed in can be linked only once its callers are known. */
  linkThroughParameters(): OutsideCall[] {
    const found: OutsideCall[] = [];
    for (const call of this.throughParameters) this.connect(call, found);
    this.throughParameters = [];
    this.known = new Map();
    return found;
  }

  private connect(call: Call, found: OutsideCall[]): void {
    const { routines, apis } = this.targetsOf(call.callee);
    for (const routine of routines) routine.callers = extended(routine.callers, call);
    for (const api of apis) {
      if (loadsModules(api)) this.values(call);
      found.push({ call, api });
    }
    if (call.args.length === 0 || !TAKES_CALLBACK.test(lastName(call.callee))) return;
    for (const arg of call.args) {
      if (arg.op !== 'name' && arg.op !== 'member') continue;
      for (const routine of routinesIn(this.values(arg))) routine.passedTo = extended(routine.passedTo, call);
    }
  }

  private values(expr: Expr): readonly Value[] {
    return this.resolver.ask(STEPS, () => this.resolver.resolve(expr, undefined));
  }

  private targetsOf(callee: Expr): Targets {
    const owner = callee.op === 'member' ? callee.of : callee;
    const key = callee.op === 'member' ? callee.key : CALLED_ITSELF;
    if (owner.op !== 'name' || typeof key !== 'string') return this.findTargets(callee);
    const variable = variableOf(owner);
    const byKey = this.known.get(variable) ?? new Map<string, Targets>();
    const targets = byKey.get(key) ?? this.findTargets(callee);
    this.known.set(variable, byKey.set(key, targets));
    return targets;
  }

  private findTargets(callee: Expr): Targets {
    const name = lastName(callee);
    const [routines, apis]: [Routine[], string[]] = [[], []];
    for (const value of this.values(callee)) {
      for (const routine of this.routinesCalled(value)) if (!routines.includes(routine)) routines.push(routine);
      if (value.is === 'literal' || value.is === 'module') continue;
      // A path is often a plain value by the time it is written to, so these go by the method alone.
      const writesPath = name === 'write_text' || name === 'write_bytes';
      const api = writesPath ? `pathlib.${name}` : (apiOf(value) ?? (name === 'write' ? name : undefined));
      if (api && !apis.includes(api) && this.matters(api)) apis.push(api);
    }
    return { routines, apis };
  }

  private routinesCalled(callee: Value): Routine[] {
    if (callee.is === 'module') return callee.unit ? routinesIn(this.values(callee.unit.exports)) : [];
    if (callee.is !== 'literal') return [];
    if (callee.expr.op !== 'fields') return callee.expr.op === 'routine' ? [callee.expr] : [];
    const constructor = callee.expr.instance && constructorOf(callee.expr);
    return constructor?.op === 'routine' ? [constructor] : [];
  }
}
