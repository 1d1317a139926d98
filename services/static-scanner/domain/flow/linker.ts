import { EMPTY, extended, HOLE, lastName } from '../syntax/form.js';
import type { Call, Expr, Routine, Unit, Variable } from '../syntax/form.js';
import { isIdiom } from '../syntax/idioms.js';
import { hold, variableOf } from '../syntax/scopes.js';
import { loadsModules } from './api-names.js';
import { TAKES_CALLBACK } from './apis.js';
import { argumentFor, constructorOf } from './records.js';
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
const PATH_METHOD = /^(?:write_text|write_bytes|unlink|rmdir|(?:sym|hard)link_to)$/;
/** What a method is taken for when nothing is known of its owner. */
const UNTRACED_METHODS = new Map([
  ['write', 'write'],
  ['read_text', 'pathlib.read_text'],
  ['read_bytes', 'pathlib.read_bytes'],
]);
/** No member has this name. */
const CALLED_ITSELF = `${HOLE}()`;

/** A call, with one thing outside the package that it may reach. */
export interface OutsideCall {
  readonly call: Call;
  readonly api: string;
}

/** All that a callee may be. */
interface Targets {
  routines: readonly Routine[];
  apis: readonly string[];
}

function addRoutine(targets: Targets, routine: Routine | undefined): void {
  if (routine && !targets.routines.includes(routine)) targets.routines = extended(targets.routines, routine);
}

function routineCalledAs(expr: Expr): Routine | undefined {
  const called = expr.op === 'fields' && expr.instance ? constructorOf(expr) : expr;
  return called?.op === 'routine' ? called : undefined;
}

/** Works out what each call calls: one of the package's functions, which learns of its caller, or something outside. */
export class Linker {
  private throughParameters: Call[] = [];
  /** Ordinary method names under which the package keeps a sink. */
  private readonly borrowed = new Set<string>();
  /** Most calls are `f()` or `a.f()`, and repeat an earlier one. */
  private known = new Map<string, Map<Variable, Targets>>();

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
    unit.calls.forEach((call) => this.linkOrDefer(call, found));
    unit.rewritten.forEach((call) => {
      if (call.callee.op === 'member' && !this.borrowed.has(lastName(call.callee))) return;
      for (const api of this.targetsOf(call.callee).apis) if (!loadsModules(api)) found.push({ call, api });
    });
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

  /** Once callers are known, each variable that is passed to be filled holds what that call stores into it. */
  linkStores({ filled }: Unit): void {
    for (const { parameter, record } of filled) {
      const routine = parameter.owner;
      for (const call of routine.callers) {
        const argument = argumentFor(parameter, call);
        if (argument?.op === 'name') hold(variableOf(argument), { op: 'filling', record, routine, call });
      }
    }
  }

  private linkOrDefer(call: Call, found: OutsideCall[]): void {
    const { callee } = call;
    const name = lastName(callee);
    if (callee.op === 'member' && ORDINARY.has(name) && !this.borrowed.has(name)) return;
    const owner = callee.op === 'member' && TELLING.has(name) ? callee.of : callee;
    if (owner.op === 'name' && variableOf(owner).position !== undefined) this.throughParameters.push(call);
    else this.connect(call, found);
  }

  private connect(call: Call, found: OutsideCall[]): void {
    const { routines, apis } = this.targetsOf(call.callee);
    for (let at = 0; at < routines.length; at++) {
      const routine = routines[at] as Routine;
      routine.callers = extended(routine.callers, call);
    }
    if (apis.length > 0) this.leave(call, apis, found);
    if (call.args.length > 0 && TAKES_CALLBACK.test(lastName(call.callee))) this.handOver(call);
  }

  private leave(call: Call, apis: readonly string[], found: OutsideCall[]): void {
    if (apis.some(loadsModules)) this.values(call);
    for (const api of apis) found.push({ call, api });
  }

  private handOver(call: Call): void {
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
    let byOwner = this.known.get(key);
    if (!byOwner) this.known.set(key, (byOwner = new Map<Variable, Targets>()));
    let targets = byOwner.get(variable);
    if (!targets) byOwner.set(variable, (targets = this.findTargets(callee)));
    return targets;
  }

  private findTargets(callee: Expr): Targets {
    const values = this.values(callee);
    const targets: Targets = { routines: EMPTY, apis: EMPTY };
    for (let at = 0; at < values.length; at++) {
      const value = values[at] as Value;
      if (value.is === 'literal') addRoutine(targets, routineCalledAs(value.expr));
      else if (value.is === 'module') this.addExported(targets, value.unit);
      else this.addApi(targets, apiOf(value), lastName(callee));
    }
    return targets;
  }

  private addExported(targets: Targets, unit: Unit | undefined): void {
    for (const routine of unit ? routinesIn(this.values(unit.exports)) : []) addRoutine(targets, routine);
  }

  private addApi(targets: Targets, resolved: string | undefined, name: string): void {
    // A path is often a plain value by the time it is written to, so these go by the method alone.
    const api =
      PATH_METHOD.test(name) && !/^(?:os|fs)\./.test(resolved ?? '')
        ? `pathlib.${name}`
        : (resolved ?? UNTRACED_METHODS.get(name));
    if (api && !targets.apis.includes(api) && this.matters(api)) targets.apis = extended(targets.apis, api);
  }
}
