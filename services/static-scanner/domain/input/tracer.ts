import { REQUEST_DATA } from '../flow/entries.js';
import type { Entry } from '../flow/entries.js';
import { WELL_KNOWN } from '../flow/folds.js';
import { frameFor } from '../flow/frames.js';
import type { Schemas } from '../flow/schemas.js';
import { keywordOf } from '../flow/values.js';
import type { Context } from '../flow/values.js';
import { HOLE, lastName, siteOf, UNKNOWN } from '../syntax/form.js';
import type { Call, Combination, Expr, Member, Routine, Site, Variable } from '../syntax/form.js';
import { variableOf } from '../syntax/scopes.js';
import { BLANK, changed, concatenated, INPUT, isList, knowing, listed, oneOf, OPAQUE, plain } from './built.js';
import type { Built } from './built.js';
import type { Calls } from './calls.js';
import { isChoice } from './exclusion.js';
import { Guarding } from './guarding.js';
import { factsOfSchema } from './schema-facts.js';
import { isAsPassed, isIndex, KEYS, Sources, spotOf, THROUGHOUT } from './sources.js';
import type { Spot } from './sources.js';
import { patternsOf } from './tests.js';
import { joinedPath, selected, transformOf } from './transforms.js';

const DEEPEST = 300;
/** For what is left of the functions that a trace is in when its steps run out. */
const STEPS_TO_FINISH = 1500;
/** Such calls give settings and stored state, which lie near, or lead off into a bundle's libraries. */
const MOST_IDLE_CALLS = 3;
const DEEPEST_CALL = 12;
const NOT_DATA = /^(?:length|size|byteLength|success|error|signal)$/;
const VALIDATES = /^(?:(?:safeP|p)arse(?:Async)?|model_validate|parse_obj)$/;
const RAW_MESSAGE: Entry = { holds: 'arguments', from: 'tool' };
const WEB_REQUEST: Entry = { holds: 'request', from: 'web' };

export interface Surroundings {
  readonly calls: Calls;
  readonly schemas: Schemas;
  readonly entries: ReadonlyMap<Variable, Entry>;
  /** The tool that a function serves, going by where it is written. */
  readonly toolOf: (routine: Routine) => string | undefined;
}

/** Works out how a value is built and where a caller's input lands in it, with all that is known of that input. */
export class Tracer {
  /** What the current question may still spend. Once that is gone, no more calls are followed. */
  steps = 0;
  /** Guards have steps of their own: a trace that is cut misses input, but a guard that is cut accuses it wrongly. */
  guardSteps = 0;
  readonly sources: Sources;
  private readonly guarding: Guarding;
  private readonly known = new Map<Context, Map<Expr, Map<string, Built>>>();
  private readonly numbers = new Map<Variable | Routine, number>();
  private depth = 0;
  private isJudging = false;
  /** How many calls that were handed no input are being followed, one within another. */
  private idleCalls = 0;

  constructor(readonly around: Surroundings) {
    this.sources = new Sources(
      around.calls,
      (call, context) => (context?.depth ?? 0) < 2 || this.isHandedInput(call, context),
      (parameter) => around.entries.get(parameter)?.tool !== undefined,
    );
    this.guarding = new Guarding(this);
  }

  /** With what the guards at that point establish. */
  at(spot: Spot): Built {
    const built = this.trace(spot);
    if (built.inputs.length === 0) return built;
    if (this.isJudging) return this.guarding.applied(built, spot);
    const { steps } = this;
    [this.steps, this.isJudging] = [this.guardSteps, true];
    try {
      return this.guarding.applied(built, spot);
    } finally {
      [this.guardSteps, this.steps, this.isJudging] = [this.steps, steps, false];
    }
  }

  /** A function that is written within its caller is handed all that the caller has. */
  isHandedInput(call: Call, context: Context): boolean {
    const { args, named, guard, within } = call;
    if (this.around.calls.calleesOf(call).routines.some(({ routine }) => within.parent && routine.parent === within))
      return true;
    return [...args, ...(named ? [named] : [])].some(
      (arg) =>
        this.trace(spotOf(arg, { guard, context }, this.isJudging && arg.op !== 'fields' ? [] : [THROUGHOUT])).inputs
          .length > 0,
    );
  }

  trace(spot: Spot): Built {
    const { expr } = spot;
    if (expr.op === 'text') return spot.path.length === 0 ? plain(expr.text) : BLANK;
    if (this.depth > DEEPEST || this.steps < -STEPS_TO_FINISH) return OPAQUE;
    this.steps--;
    this.depth++;
    try {
      return expr.op === 'name' || expr.op === 'call' ? this.remembered(spot) : this.workOut(spot);
    } finally {
      this.depth--;
    }
  }

  private remembered(spot: Spot): Built {
    const variable = spot.expr.op === 'name' ? variableOf(spot.expr) : undefined;
    const context = variable ? frameFor(variable, spot.context) : spot.context;
    const byExpr = this.known.get(context) ?? new Map<Expr, Map<string, Built>>();
    const byPath = byExpr.get(variable ?? spot.expr) ?? new Map<string, Built>();
    this.known.set(context, byExpr.set(variable ?? spot.expr, byPath));
    const variesByPlace = variable && (variable.writes.length > 0 || variable.values.some(isChoice));
    const key = `${variesByPlace ? spot.guard?.order : ''} ${spot.path.join()}`;
    const known = byPath.get(key);
    if (known) return known;
    // A value that is built from itself adds nothing the second time round.
    byPath.set(key, BLANK);
    const built = this.workOut({ ...spot, context });
    if (this.steps > 0 && (this.guardSteps > 0 || built.inputs.length === 0)) byPath.set(key, built);
    else byPath.delete(key);
    return built;
  }

  private workOut(spot: Spot): Built {
    const { expr, path } = spot;
    if (expr.op === 'member') return this.member(expr, spot);
    if (expr.op === 'name') return this.variable(variableOf(expr), spot);
    if (expr.op === 'call') return this.call(expr, spot);
    if (expr.op === 'concat') return selected(this.concat(expr, spot), path);
    if (expr.op === 'api') return plain(WELL_KNOWN.get([expr.api, ...path].join('.')) ?? HOLE);
    if (expr.op !== 'list' || path.length > 0) return this.followed(spot) ?? (expr.op === 'nothing' ? BLANK : OPAQUE);
    const items = expr.items.map((item) => this.trace(spotOf(item.op === 'spread' ? item.of : item, spot)));
    // What stands before the items that a loop or a callback adds is not known.
    return listed(expr.open && !spot.isAppended ? [OPAQUE, ...items] : items);
  }

  private followed(spot: Spot): Built | undefined {
    const sources = this.sources.of(spot);
    if (!sources) return undefined;
    const isLocal = ({ context, guard }: Spot): boolean =>
      context === spot.context && guard?.within === spot.guard?.within;
    const reach = (source: Spot): Built => {
      if ((this.steps <= 0 && !isLocal(source)) || (source.context?.depth ?? 0) > DEEPEST_CALL) return OPAQUE;
      return source.guard === spot.guard ? this.trace(source) : this.at(source);
    };
    const choices = oneOf(sources.filter(({ isAppended }) => !isAppended).map(reach));
    const appended = sources.filter(({ isAppended }) => isAppended).map(reach);
    return appended.length > 0 ? listed([choices, ...appended]) : choices;
  }

  private member(member: Member, spot: Spot): Built {
    const { key, of, within } = member;
    if (typeof key === 'string' && NOT_DATA.test(key)) return OPAQUE;
    if (key === 'request' && of.op === 'call' && of.args[0]?.op === 'text' && of.args[0].text === 'flask')
      return this.entered(WEB_REQUEST, 'flask', spot.path, siteOf(member));
    const built = this.followed(spot) ?? OPAQUE;
    if (built.inputs.length === 0 && key === 'arguments' && lastName(of) === 'params')
      return this.entered(RAW_MESSAGE, this.numberOf(within), spot.path, siteOf(member));
    if (built.inputs.length === 0) return built.text === '' ? OPAQUE : built;
    return changed(built, ({ fields }) =>
      fields[0] === key && fields.length === spot.path.length + 1 ? { at: siteOf(member) } : {},
    );
  }

  private variable(variable: Variable, spot: Spot): Built {
    const { owner, position, annotation, name } = variable;
    if (position === undefined) return this.followed(spot) ?? OPAQUE;
    const { calls, schemas } = this.around;
    const type = annotation && calls.ask(() => schemas.annotated(annotation));
    if (factsOfSchema(type, spot.path).includes('fixed')) return OPAQUE;
    const entry = spot.context?.routine === owner ? undefined : this.around.entries.get(variable);
    const readings = [this.followed(spot) ?? BLANK];
    if (entry && isAsPassed(variable, spot.guard)) {
      const at = { source: owner.unit, start: owner.start, end: owner.end };
      readings.push(
        this.entered(entry, this.numberOf(variable), entry.holds === 'argument' ? [name, ...spot.path] : spot.path, at),
      );
    }
    const built = oneOf(readings);
    const tool = built.inputs.length > 0 ? this.around.toolOf(owner) : undefined;
    if (tool === undefined) return built.text === '' ? OPAQUE : built;
    return changed(built, (input) => ({ tool: input.tool ?? tool }));
  }

  private numberOf(entry: Variable | Routine): string {
    if (!this.numbers.has(entry)) this.numbers.set(entry, this.numbers.size);
    return String(this.numbers.get(entry));
  }

  private entered(entry: Entry, id: string, path: readonly string[], at: Site): Built {
    const named = path.filter((step) => !isIndex(step) && step !== KEYS && step !== THROUGHOUT);
    if (entry.holds === 'request' && !REQUEST_DATA.test(named[0] ?? '')) return OPAQUE;
    const inMessage = entry.holds === 'message' ? named.slice(named[1] === 'arguments' ? 2 : 1) : named;
    const fields = entry.holds === 'request' ? named.slice(1) : inMessage;
    const isToolName = entry.holds === 'tool name' || (entry.holds === 'message' && named.join('.') === 'params.name');
    const key = [id, ...named].join('/');
    const facts = new Set(factsOfSchema(entry.schema, fields));
    if (facts.has('fixed') || fields[0] === '_meta') return OPAQUE;
    const input = {
      key,
      entry,
      fields: isToolName ? [] : fields,
      isToolName,
      tool: entry.tool,
      at,
      facts,
      before: '',
      after: '',
    };
    return { text: INPUT, inputs: [input] };
  }

  private concat({ parts, operator }: Combination, spot: Spot): Built {
    const pieces = parts.map((part) => this.trace(spotOf(part, spot)));
    if (operator === '/') return joinedPath(pieces.filter((_piece, index) => index !== 1));
    const built = pieces.some(isList) ? listed(pieces) : concatenated(pieces);
    return operator === 'quoting' ? knowing(built, 'shell-quoted', 'bound') : built;
  }

  private call(call: Call, spot: Spot): Built {
    const { calls, schemas } = this.around;
    const { path, context } = spot;
    const receiver = call.callee.op === 'member' ? call.callee.of : undefined;
    const name = lastName(call.callee);
    const isIdle = calls.calleesOf(call).routines.length > 0 && !this.isHandedInput(call, context);
    if (isIdle && this.idleCalls >= MOST_IDLE_CALLS) return OPAQUE;
    this.idleCalls += Number(isIdle);
    const built = this.followed(spot);
    this.idleCalls -= Number(isIdle);
    if (built && built.inputs.length > 0) {
      const model = VALIDATES.test(name) ? receiver : calls.calleesOf(call).classes[0];
      const fields = name.startsWith('safeParse') ? path.slice(1) : path;
      const facts = model
        ? factsOfSchema(
            calls.ask(() => schemas.objectOf(calls.values(model, context), true)),
            fields,
          )
        : [];
      return facts.includes('fixed') ? OPAQUE : knowing(built, ...facts);
    }
    if (built) return built;
    const { api } = calls.calleesOf(call, context);
    const transform = transformOf(api, receiver && name);
    if (!transform) return plain(path.length === 0 ? (WELL_KNOWN.get(`${api}()`) ?? HOLE) : HOLE);
    const operand = (expr: Expr | undefined): Built =>
      expr ? this.trace(spotOf(expr.op === 'spread' ? expr.of : expr, { guard: call.guard, context })) : OPAQUE;
    const result = transform({
      count: call.args.length,
      isJavaScript: call.within.unit.language === 'javascript',
      receiver: () => operand(receiver),
      arg: (index) => operand(call.args[index]),
      throughout: (index) =>
        this.trace(spotOf(call.args[index] ?? UNKNOWN, { guard: call.guard, context }, [THROUGHOUT])),
      keyword: (word) => keywordOf(call, word) && operand(keywordOf(call, word)),
      pattern: (index) => patternsOf(calls, index === 'receiver' ? receiver : call.args[index], context, false)[0],
    });
    return selected(result, path);
  }
}
