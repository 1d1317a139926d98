import { lastName } from '../syntax/form.js';
import type { Call, Routine, Unit } from '../syntax/form.js';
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
const TELLING =
  /^(?:exec|execFile|spawn|system|popen|Popen|run|request|post|get|write|end|send|sendall|writeFile|writeFileSync|write_text)$/;

/** A call, with one thing outside the package that it may reach. */
export interface OutsideCall {
  readonly call: Call;
  readonly api: string;
}

/** Works out what each call calls: one of the package's functions, which learns of its caller, or something outside. */
export class Linker {
  private throughParameters: Call[] = [];

  constructor(
    private readonly resolver: Resolver,
    private readonly matters: (api: string) => boolean,
  ) {}

  link(unit: Unit): OutsideCall[] {
    const found: OutsideCall[] = [];
    for (const call of unit.calls) {
      const { callee } = call;
      if (callee.op === 'member' && typeof callee.key === 'string' && ORDINARY.has(callee.key)) continue;
      const owner = callee.op === 'member' && TELLING.test(lastName(callee)) ? callee.of : callee;
      if (owner.op === 'name' && variableOf(owner).position !== undefined) this.throughParameters.push(call);
      else this.resolver.ask(STEPS, () => this.connect(call, found));
    }
    return found;
  }

  /** Calls of a function or module that was passed in can be linked only once its callers are known. */
  linkThroughParameters(): OutsideCall[] {
    const found: OutsideCall[] = [];
    for (const call of this.throughParameters) this.resolver.ask(STEPS, () => this.connect(call, found));
    this.throughParameters = [];
    return found;
  }

  private connect(call: Call, found: OutsideCall[]): void {
    const name = lastName(call.callee);
    for (const callee of this.resolver.resolve(call.callee, undefined)) {
      for (const routine of this.routinesCalled(callee))
        if (routine.callers.at(-1) !== call) routine.callers.push(call);
      if (callee.is === 'literal' || callee.is === 'module') continue;
      const api = apiOf(callee);
      if (loadsModules(api)) this.resolver.resolve(call, undefined);
      // A path is often a plain value by the time it is written to, so these go by the method alone.
      const known = /^(?:write_text|write_bytes)$/.test(name)
        ? `pathlib.${name}`
        : name === 'write'
          ? (api ?? 'write')
          : api;
      const last = found.at(-1);
      if (known && this.matters(known) && !(last?.call === call && last.api === known))
        found.push({ call, api: known });
    }
    if (!TAKES_CALLBACK.test(name)) return;
    for (const arg of call.args) {
      if (arg.op !== 'name' && arg.op !== 'member') continue;
      for (const routine of routinesIn(this.resolver.resolve(arg, undefined))) routine.passedTo.push(call);
    }
  }

  private routinesCalled(callee: Value): Routine[] {
    if (callee.is === 'module')
      return callee.unit ? routinesIn(this.resolver.resolve(callee.unit.exports, undefined)) : [];
    if (callee.is !== 'literal') return [];
    if (callee.expr.op !== 'fields') return callee.expr.op === 'routine' ? [callee.expr] : [];
    const constructor = callee.expr.instance && constructorOf(callee.expr);
    return constructor?.op === 'routine' ? [constructor] : [];
  }
}
