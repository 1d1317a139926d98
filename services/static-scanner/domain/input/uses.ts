import { knownPart, ofKind } from '../effect.js';
import type { Destinations } from '../flow/destinations.js';
import type { OutsideCall } from '../flow/linker.js';
import type { Taints } from '../flow/taints.js';
import type { Context, Value } from '../flow/values.js';
import { SINKS, sinkOf } from '../sinks/index.js';
import { operandsOf } from '../sinks/sink.js';
import type { Deed, OperandName, Sink } from '../sinks/sink.js';
import { lastName, REQUIRE, siteOf } from '../syntax/form.js';
import type { Call, Routine, Unit } from '../syntax/form.js';
import type { Attribution } from './attribution.js';
import { BLANK, ITEM, listed, oneOf, plain } from './built.js';
import type { Built, Input } from './built.js';
import type { InputUse, Role } from './input-use.js';
import { spotOf } from './sources.js';
import type { Tracer } from './tracer.js';
import { joinedItems, splitAtSpaces } from './transforms.js';

const STEPS = 12_000;
/** Once a package has cost this much, each further sink gets a small share. */
const STEPS_IN_ALL = 400_000;
/** Also for a sink that no handler is seen to call, which input can reach only through stored state. */
const FEWER_STEPS = 400;
const MOST_CALLERS = 60;
const AGENTS = ['dispatcher', 'agent', 'httpAgent', 'httpsAgent', 'lookup', 'transport', 'connector'];
const PICKS_HOST = /^(?:\w+:\/\/[^/?#]*)?$/;
const SECRET_NAME = /(?:TOKEN|SECRET|KEY|PASSWORD|PAT|CREDENTIALS?)$/i;
const RUNS_NEXT_WORD: readonly [RegExp, Role][] = [
  [
    /\b(?:(?:ba|z|da|k|fi)?sh|cmd|powershell|pwsh)(?:\.exe)?(?:\ue002[-/]\w+)*\ue002(?:-\w*c|\/[ck]|-command)\ue002/i,
    'shell',
  ],
  [
    /\b(?:node|python[\d.]*|ruby|perl|php|osascript|Rscript|bun)(?:\.exe)?(?:\ue002-[-\w]+|\ue002JavaScript)*\ue002(?:-[cepr]|--eval)\ue002(?!.*\ue002)/s,
    'code',
  ],
];
const ROLES: Partial<Record<Deed, readonly (readonly [OperandName, Role])[]>> = {
  send: [
    ['address', 'address'],
    ['path', 'path'],
  ],
  browse: [['address', 'address']],
  'sign in': [['address', 'address']],
  evaluate: [['code', 'code']],
  deserialize: [['data', 'serialized']],
  query: [['statement', 'statement']],
  copy: [
    ['source', 'path'],
    ['path', 'path'],
  ],
  read: [['path', 'path']],
  write: [['path', 'path']],
  remove: [['path', 'path']],
  'use path': [['path', 'path']],
  'run file': [['path', 'path']],
};

export interface SinkCall {
  readonly call: Call;
  readonly sink: Sink;
  readonly name: string;
}

function spelling({ callee }: Call): string {
  return callee.op === 'member'
    ? `${lastName(callee.of)}.${lastName(callee)}`
    : callee.op === 'name' && /^[A-Z]/.test(callee.name)
      ? `.${callee.name}`
      : '';
}

/** Most constructors are spared any tracing by this. */
function mayHoldCredential({ operands }: Sink, { args: [options], named }: Call): boolean {
  const record = named ?? options;
  const keys = operands.credential?.replaceAll('0.', '').split(' ') ?? [];
  return record?.op === 'fields' && record.fields.some(({ key }) => typeof key === 'string' && keys.includes(key));
}

/** The calls that the linker traced to a sink, and those that are spelled like one. */
export function sinkCallsIn(units: readonly Unit[], outside: readonly OutsideCall[]): SinkCall[] {
  const found = new Map<Call, SinkCall>();
  for (const { call, api } of outside) {
    const sink = sinkOf(api, call);
    if (sink && !found.has(call)) found.set(call, { call, sink, name: api.replaceAll('()', '') });
  }
  const loads = units.flatMap(({ calls }) => calls.filter(({ callee }) => callee === REQUIRE));
  const imported = [...new Set(loads.map(({ args: [name] }) => (name?.op === 'text' ? name.text : '')))];
  for (const [language, all] of Object.entries(SINKS)) {
    const rows = all.filter(
      ({ spelled, library }) => spelled && (!library || imported.some((name) => library.test(name))),
    );
    const any = new RegExp(rows.map(({ spelled }) => spelled?.source).join('|'));
    for (const call of units.flatMap((unit) => (unit.language === language ? unit.calls : []))) {
      const name = call.within.parent && !found.has(call) ? spelling(call) : '';
      const sink = name !== '' && any.test(name) ? rows.find(({ spelled }) => spelled?.test(name)) : undefined;
      if (sink) found.set(call, { call, sink, name: name.replace(/^\./, '') });
    }
  }
  return [...found.values()];
}

/** Finds each input that reaches a sink's operands. */
export class Uses {
  private spent = 0;

  constructor(
    private readonly tracer: Tracer,
    private readonly attribution: Attribution,
    private readonly taints: Taints,
    private readonly destinations: Destinations,
  ) {}

  /** `isWhole` is false when the steps ran out first. */
  of({ call, sink, name }: SinkCall): { uses: InputUse[]; isWhole: boolean } {
    const { tracer } = this;
    if (sink.does === 'sign in' && !mayHoldCredential(sink, call)) return { uses: [], isWhole: true };
    const { routines, classes } = tracer.around.calls.calleesOf(call);
    if (sink.spelled && routines.length + classes.length > 0 && sink.does !== 'query')
      return { uses: [], isWhole: true };
    const { calls, entries } = tracer.around;
    const isCalled = calls.isReached(call.within, ({ parameters }) => parameters.some((each) => entries.has(each)));
    const allowed = (tracer.steps =
      (isCalled || entries.size === 0) && this.spent < STEPS_IN_ALL ? STEPS : FEWER_STEPS);
    tracer.guardSteps = allowed * 2;
    const uses = this.contextsOf(call.within).flatMap((context) =>
      this.reaching(sink, call, context).flatMap(([role, input]) => {
        const request = role === 'address' && PICKS_HOST.test(input.before) ? this.request(sink, call, context) : {};
        if (sink.does === 'sign in' && !request.credential) return [];
        const { before, after, at: origin, entry } = input;
        const use = {
          role,
          does: sink.does,
          sink: name,
          at: siteOf(call),
          origin,
          from: entry.from,
          before,
          after,
          ...request,
        };
        return this.attribution.of(input, call).map((attributed) => ({ ...use, ...attributed }));
      }),
    );
    this.spent += allowed * 3 - tracer.steps - tracer.guardSteps;
    const needsGuards = uses.some(({ role, before }) => role !== 'address' || PICKS_HOST.test(before));
    const isWhole = !isCalled || (tracer.steps > 0 && (tracer.guardSteps > 0 || !needsGuards));
    // With guards unread, only what would run code is still worth a reader's time.
    return { uses: uses.filter(({ role }) => tracer.guardSteps > 0 || role === 'shell' || role === 'code'), isWhole };
  }

  /** One for each caller of a helper, so that one caller's options are not paired with another's input. */
  private contextsOf(routine: Routine): Context[] {
    const { calls, entries } = this.tracer.around;
    if (routine.parameters.some((parameter) => entries.has(parameter))) return [undefined];
    const isInline = routine.name === '' || routine.parameters.length === 0;
    if (isInline) return routine.parent?.parent ? this.contextsOf(routine.parent) : [undefined];
    const callers = calls.callersOf(routine);
    if (callers.length === 0 || callers.length > MOST_CALLERS) return [undefined];
    return callers.map((caller) => calls.frame(routine, caller, undefined, undefined));
  }

  private reaching(sink: Sink, call: Call, context: Context): (readonly [Role, Input])[] {
    const operands = (name: OperandName): Built[] =>
      operandsOf(sink, name, call).map((expr) =>
        this.tracer.at(spotOf(expr.op === 'spread' ? expr.of : expr, { guard: call.guard, context })),
      );
    const as = (role: Role, { inputs }: Built): (readonly [Role, Input])[] => inputs.map((input) => [role, input]);
    if (!/^(?:shell|spawn|wrap)$/.test(sink.does))
      return (ROLES[sink.does] ?? []).flatMap(([name, role]) => operands(name).flatMap((built) => as(role, built)));

    const command = sink.program
      ? listed([plain(sink.program), plain(lastName(call.callee).replace(/^raw$/, ''))])
      : oneOf(operands('command'));
    if (sink.does === 'shell') return as('shell', command);
    const words = listed([sink.splitsCommand ? splitAtSpaces(command) : command, ...operands('arguments')]);
    if (words.inputs.length === 0) return [];
    if (this.option(call, 'shell', context).some((text) => !/^(?:false|0|\ue000)$/.test(text))) {
      // With `shell=True`, Python hands the shell only the first item of a list.
      const isFirst = ({ before }: Input): boolean =>
        call.within.unit.language !== 'python' || before.lastIndexOf(ITEM) <= 0;
      return as('shell', joinedItems({ ...BLANK, inputs: words.inputs.filter(isFirst) }, ' '));
    }
    return words.inputs.map((input) => {
      for (const [pattern, role] of RUNS_NEXT_WORD) {
        const match = pattern.exec(input.before);
        const before = input.before.slice((match?.index ?? 0) + (match?.[0].length ?? 0));
        const isScript = !before.includes(ITEM) || /^(?:cmd|powershell|pwsh)/i.test(match?.[0] ?? '');
        // A tool that hands a container a whole command is there to do so.
        const isPassedOn = before === '' && /^\ue002[^\ue002]*(?:docker|podman|kubectl|adb|ssh)\b/.test(input.before);
        if (match && isScript && !isPassedOn) return [role, { ...input, before: before.replaceAll(ITEM, ' ') }];
      }
      return ['words', input];
    });
  }

  private optionValues({ named, args, within, start, end }: Call, key: string, context: Context): readonly Value[] {
    const of = named ?? args.findLast(({ op }) => !/^(?:routine|text|concat|list)$/.test(op));
    return of ? this.tracer.around.calls.values({ op: 'member', of, key, within, start, end }, context) : [];
  }

  /** The constants that an option is set to. Only these count, so `shell: isWindows` is not taken for a shell. */
  private option(call: Call, key: string, context: Context): string[] {
    return this.optionValues(call, key, context).flatMap((value) =>
      value.is === 'literal' && value.expr.op === 'text' ? [value.expr.text] : [],
    );
  }

  /** A client's own settings count along with those of the call. */
  private request(
    sink: Sink,
    call: Call,
    context: Context,
  ): Pick<InputUse, 'credential' | 'followsRedirects' | 'hasOwnAgent'> {
    const { calls } = this.tracer.around;
    const [callee] = calls.values(call.callee, context);
    const links = callee ? this.destinations.chainOf({ is: 'result', api: undefined, callee, call, context }) : [];
    const settings = links.flatMap((link) =>
      ['redirect', 'maxRedirects', 'followRedirect', 'allow_redirects', 'follow_redirects'].flatMap((key) =>
        this.option(link.call, key, link.context),
      ),
    );
    const followsRedirects =
      settings.length > 0
        ? settings.some((text) => !/^(?:false|0|manual|error)$/.test(text))
        : (sink.followsRedirects ?? false);
    const given = links.flatMap((link) =>
      operandsOf(sink, 'credential', link.call).map((expr) =>
        spotOf(expr, { guard: link.call.guard, context: link.context }),
      ),
    );
    const address = operandsOf(sink, 'address', call)
      .filter(({ op }) => op !== 'fields')
      .map((expr) => ({ expr, context }));
    const variables = [...given, ...address].flatMap((spot) =>
      calls.ask(() => {
        this.taints.reset();
        return ofKind(this.taints.of(spot.expr, spot.context), 'variable');
      }),
    );
    const headers = given.flatMap((spot) =>
      ['Authorization', 'authorization'].map((name) => this.tracer.trace({ ...spot, path: [name] })),
    );
    const hasOwnHeader = headers.some(({ text, inputs }) => inputs.length === 0 && /^\w+ /.test(knownPart(text)));
    const variable = variables.find(({ detail }) => SECRET_NAME.test(detail))?.detail;
    const agents = links.flatMap((link) => AGENTS.flatMap((key) => this.optionValues(link.call, key, link.context)));
    const hasOwnAgent = agents.some(({ is }) => is === 'result' || is === 'literal');
    return {
      followsRedirects,
      hasOwnAgent,
      credential: variable ?? (hasOwnHeader ? 'its Authorization header' : undefined),
    };
  }
}
