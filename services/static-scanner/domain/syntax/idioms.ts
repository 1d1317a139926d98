import type { Builder } from './builder.js';
import { takeInFile, TAKES_IN_FILE } from './file-idioms.js';
import { combine, HOLE, lastName, list, NOTHING, REQUIRE, UNKNOWN } from './form.js';
import type { Expr, Fields, Routine, Span } from './form.js';
import { hold } from './scopes.js';

interface Written {
  readonly build: Builder;
  readonly callee: Expr;
  /** What stands before the dot, for a method call. */
  readonly receiver: Expr | undefined;
  readonly args: readonly Expr[];
  readonly named: Fields | undefined;
  readonly span: Span;
}

/** Gives the call's value, or nothing to have it kept as written. */
type Idiom = (written: Written) => Expr | undefined;

function callBack({ build, span }: Written, callback: Expr | undefined, ...args: Expr[]): Expr {
  return callback ? invoke(build, callback, args, undefined, span) : NOTHING;
}

function store(written: Written, value: Expr): undefined {
  if (written.receiver) written.build.assign(written.receiver, value);
  return undefined;
}

/** `items.map(f)` calls `f` with an element. */
function iterate(result: (items: Expr, element: Expr, returned: Expr, build: Builder) => Expr): Idiom {
  return (written) => {
    const { build, receiver, args, span } = written;
    if (!receiver || !args[0] || args[0].op === 'text' || args[0].op === 'fields') return undefined;
    const element = build.element(receiver, span);
    return result(receiver, element, callBack(written, args[0], element), build);
  };
}

function chosenBy(test: Expr, value: Expr, build: Builder): Expr {
  return build.choice(
    test,
    () => value,
    () => NOTHING,
  );
}

/** A promise is whatever its executor resolves it with. */
function promised({ build, args: [executor], span }: Written): Expr | undefined {
  if (executor?.op !== 'routine') return undefined;
  const { calls } = build.unit;
  const resolve = executor.parameters[0]?.name;
  const values: Expr[] = [];
  for (let index = calls.length - 1; (calls[index]?.start ?? -1) >= executor.start; index--) {
    const call = calls[index];
    if (call?.callee.op === 'name' && call.callee.name === resolve) values.push(call.args[0] ?? NOTHING);
  }
  build.call(executor, [], undefined, span);
  return combine('either', values);
}

const spread = (of: Expr | undefined): readonly Expr[] =>
  of?.op === 'list' ? of.items : of ? [{ op: 'spread', of }] : [];
const loadsModule: Idiom = ({ build, args, span }) => build.call(REQUIRE, args, undefined, span);
const firstArgument: Idiom = ({ args }) => args[0];
const appends: Idiom = (written) => store(written, list(written.args, true));
const onReflect = ({ receiver }: Written): boolean => lastName(receiver) === 'Reflect';

const runsLater: Idiom = (written) => {
  const target = written.named?.fields.find(({ key }) => key === 'target')?.value;
  const passed = written.named?.fields.find(({ key }) => key === 'args')?.value;
  const [first, ...rest] = written.args;
  return target ? callBack(written, target, ...spread(passed)) : first && callBack(written, first, ...rest);
};

/** `setTimeout(f, delay, a)` and its like call `f(a)`. `at` is the place of `f`, and `from` that of its first argument. */
function passesOn(at: number, from: number): Idiom {
  return (written) =>
    written.args.length > from ? callBack(written, written.args[at], ...written.args.slice(from)) : undefined;
}

/** An emitter keeps each listener as a member that no source text can spell, and `emit` calls that member. */
function listeners({ build, receiver, args: [event], span }: Written): Expr | undefined {
  return receiver && event?.op === 'text' ? build.member(receiver, `${HOLE}${event.text}`, span) : undefined;
}

const definesProperty: Idiom = ({ build, args: [of, key, descriptor], span }) => {
  if (!of || !key || descriptor?.op !== 'fields') return undefined;
  for (const { key: part, value } of descriptor.fields) {
    const held = part === 'get' && value.op === 'routine' ? combine('either', value.returns) : value;
    if (part === 'get' || part === 'value') build.assign(build.member(of, key, span), held);
  }
  return of;
};

const mapOfPairs: Idiom = ({ build, args: [pairs], span }) => {
  if (pairs?.op !== 'list' || pairs.items.length === 0) return undefined;
  const fields = pairs.items.flatMap((pair) => {
    const [key, value] = pair.op === 'list' ? pair.items : [];
    return key && value ? [{ key: key.op === 'text' ? key.text : key, value }] : [];
  });
  return fields.length === pairs.items.length ? build.fields(fields, span) : undefined;
};

const IDIOMS = new Map<string, Idiom>(
  Object.entries<Idiom>({
    'require __require __non_webpack_require__ __import__ import_module getBuiltinModule': loadsModule,
    'promisify __toESM __importStar __importDefault _interopRequireDefault _interopRequireWildcard freeze':
      firstArgument,
    'push unshift append add set_content add_attachment attach': appends,
    'to_thread Thread Process': runsLater,
    'setTimeout setInterval': passesOn(0, 2),
    'setImmediate nextTick': passesOn(0, 1),
    'run_in_executor call_later': passesOn(1, 2),
    'register submit': (written) =>
      /^atexit$|executor|pool/i.test(lastName(written.receiver)) ? passesOn(0, 1)(written) : undefined,
    partial: (written) => passesOn(0, 1)(written) && written.args[0],
    'on once': (written) => {
      const slot = written.args[1] && listeners(written);
      if (slot && written.args[1]) written.build.assign(slot, written.args[1]);
      return undefined;
    },
    emit: (written) => {
      const slot = written.args.length > 1 ? listeners(written) : undefined;
      if (slot) written.build.call(slot, written.args.slice(1), undefined, written.span);
      return undefined;
    },
    defineProperty: definesProperty,
    Proxy: ({ args: [target, traps] }) => {
      const trap = traps?.op === 'fields' ? traps.fields.find(({ key }) => key === 'apply')?.value : undefined;
      if (target && trap?.op === 'routine' && trap.parameters[0]) hold(trap.parameters[0], target);
      return undefined;
    },
    Map: mapOfPairs,
    'spec_from_file_location SourceFileLoader': ({ build, args, span }) =>
      build.call({ op: 'api', api: 'runpy.run_path' }, args.slice(1, 2), undefined, span),
    'load load_all': ({ build, receiver, args, named, span }) => {
      const loader = lastName(args[1] ?? named?.fields.find(({ key }) => key === 'Loader')?.value);
      const isUnsafe = lastName(receiver) === 'yaml' && /^C?(?:Unsafe)?Loader$/.test(loader);
      return isUnsafe ? build.call({ op: 'api', api: 'yaml.unsafe_load' }, args, undefined, span) : undefined;
    },
    Promise: promised,
    __awaiter: (written) => callBack(written, written.args.at(-1)),
    __async: (written) => callBack(written, written.args.at(-1)),
    getattr: ({ build, args: [of, key], span }) => of && key && build.member(of, key, span),
    setattr: ({ build, args: [of, key, value], span }) => {
      if (of && key && value) build.assign(build.member(of, key, span), value);
      return undefined;
    },
    'vars getPrototypeOf': firstArgument,
    insert: (written) => (written.args.length === 2 ? store(written, list(written.args.slice(1), true)) : undefined),
    extend: (written) => store(written, list(spread(written.args[0]), true)),
    update: (written) => store(written, written.args[0] ?? written.named ?? NOTHING),
    set: (written) => {
      const [key, value] = written.args;
      if (written.receiver && key && value)
        written.build.assign(written.build.member(written.receiver, key, written.span), value);
      return undefined;
    },
    assign: ({ build, receiver, args, span }) => {
      if (lastName(receiver) !== 'Object' || !args[0]) return undefined;
      for (const source of args.slice(1)) build.assign(args[0], source);
      return build.fields(
        args.map((value) => ({ key: null, value })),
        span,
      );
    },
    dict: ({ build, receiver, args, named, span }) =>
      receiver ?? build.fields([...args.map((value) => ({ key: null, value })), ...(named?.fields ?? [])], span),
    get: (written) => {
      const [of, key] = written.args;
      return onReflect(written) && of && key ? written.build.member(of, key, written.span) : undefined;
    },
    construct: (written) =>
      onReflect(written) ? callBack(written, written.args[0], ...spread(written.args[1])) : undefined,
    apply: (written) =>
      onReflect(written)
        ? callBack(written, written.args[0], ...spread(written.args[2]))
        : written.receiver && callBack(written, written.receiver, ...spread(written.args[1])),
    call: (written) =>
      written.build.unit.language === 'javascript' && written.receiver
        ? callBack(written, written.receiver, ...written.args.slice(1))
        : undefined,
    bind: ({ build, receiver }) => (build.unit.language === 'javascript' ? receiver : undefined),
    'then andThen': (written) => written.receiver && callBack(written, written.args[0], written.receiver),
    'catch finally': ({ build, receiver, callee, args, span }) => {
      build.call(callee, args, undefined, span);
      return receiver;
    },
    pipe: ({ build, receiver, args: [destination], span }) => {
      if (!receiver || !destination) return undefined;
      build.call(build.member(destination, 'write', span), [receiver], undefined, span);
      return combine('either', [receiver, destination]);
    },
    'pipeline copyfileobj': ({ build, args, span }) => {
      const destination = args.findLast((arg) => arg.op !== 'routine');
      if (args.length < 2 || !args[0] || !destination) return undefined;
      return build.call(build.member(destination, 'write', span), [args[0]], undefined, span);
    },
    'map flatMap': (written) => {
      const [callback, items] = written.args;
      if (written.receiver || !items) return iterate((_items, _element, returned) => list([returned], true))(written);
      return list([callBack(written, callback, written.build.element(items, written.span))], true);
    },
    'forEach some every': iterate((_items, _element, returned) => combine('test', [returned], 'truthy')),
    filter: iterate((items, _element, returned, build) => chosenBy(returned, items, build)),
    find: (written) =>
      written.args[0]?.op === 'routine'
        ? iterate((_items, element, returned, build) => chosenBy(returned, element, build))(written)
        : undefined,
    reduce: (written) => {
      const { build, receiver, args, span } = written;
      return receiver && callBack(written, args[0], args[1] ?? UNKNOWN, build.element(receiver, span));
    },
  }).flatMap(([names, idiom]) => names.split(' ').map((name) => [name, idiom] as const)),
);

export function isIdiom(name: string): boolean {
  return IDIOMS.has(name);
}

/** A function called where it is written has one caller, so its parameters are plain variables. */
function bindAtOnce(routine: Routine, args: readonly Expr[]): void {
  if (routine.name !== '' || args.some(({ op }) => op === 'spread')) return;
  for (const parameter of routine.parameters) {
    const arg = typeof parameter.position === 'number' ? args[parameter.position] : undefined;
    if (!arg) continue;
    hold(parameter, arg);
    parameter.position = undefined;
  }
}

/** Lowers a call, rewriting promises, iteration, reflection and mutation as the plain calls and stores they amount to. */
export function invoke(
  build: Builder,
  callee: Expr,
  args: readonly Expr[],
  named: Fields | undefined,
  span: Span,
): Expr {
  if (callee.op === 'routine') bindAtOnce(callee, args);
  const name = lastName(callee);
  const receiver = callee.op === 'member' ? callee.of : undefined;
  if (receiver && args[0] && TAKES_IN_FILE.has(name)) takeInFile(build, name, receiver, args[0], span);
  const rewritten = IDIOMS.get(name)?.({ build, callee, receiver, args, named, span });
  if (rewritten) build.keepAsWritten(callee, args, named, span);
  const value = rewritten ?? build.call(callee, args, named, span);
  if (name === 'exit' && /^(?:process|sys|)$/.test(lastName(receiver))) build.throws();
  return value;
}
