import { inPart, knownPart, ofKind, taint } from '../effect.js';
import type { Taint } from '../effect.js';
import { sinkOf } from '../sinks/index.js';
import { HOLE, lastName, ROOT, siteOf } from '../syntax/form.js';
import type { Expr, Variable } from '../syntax/form.js';
import * as apis from './apis.js';
import { PAST_LIMIT } from './gathered.js';
import { mergeTaints, NONE } from './merge-taints.js';
import { REQUEST_DATA } from './entries.js';
import type { Entry } from './entries.js';
import type { Resolver } from './resolver.js';
import { PAGE_STORE, secretFromCall } from './secret-stores.js';
import { LONGEST_PATH, rootOf, Summaries, unsure } from './summaries.js';
import { apiOf, methodOf, receiverOf } from './values.js';
import type { Context, Literal, Part, Result, Value } from './values.js';
import { TRAFFIC } from './wrappers.js';

const UNTRACED = inPart([taint('untraced', undefined)]);
const TOO_DEEP = [...UNTRACED];
const SHORTEST_PAYLOAD = 8;
const FEWEST_CODES = 6;
const LOOKS_ENCODED = /^(?:data:[^,]*,)?(?=.*[\d=])[\w+/=\s-]+$/;
const NOT_TEXT = /^(?:Number|parseInt|parseFloat|Boolean|int|float|bool|len|Math\.\w+)$/;

/** What the tracer needs to know about calls that reach outside the process. */
export interface Outside {
  addressesOf(result: Result): string[];
  outputOf(result: Result): readonly Taint[];
}

/** Whether a member of the value has just the same taint. */
function isSettled({ kind, whole }: Taint): boolean {
  return kind === 'literal' || (!whole && kind !== 'environment');
}

/** A callback that gives each letter for another by arithmetic, as ROT13 does. */
function shiftsLetters(callback: Expr | undefined): boolean {
  if (callback?.op !== 'routine') return false;
  return /fromCharCode\(.*charCodeAt\(/s.test(
    callback.unit.text.slice(callback.start, Math.min(callback.end, callback.start + 300)),
  );
}

/** Answers "where may this value have come from?" by tracing it back to its sources. */
export class Taints {
  readonly entries = new Map<Variable, Entry>();
  private traced = new Map<Value, readonly Taint[]>();
  private open = new Set<Expr>();
  private readonly summaries: Summaries;
  private throughTests = false;
  /** Whether the current question came upon a value that a limit had cut off. */
  metLimit = false;

  constructor(
    private readonly resolver: Resolver,
    private readonly outside: Outside,
  ) {
    this.summaries = new Summaries(resolver, this);
  }

  /** Starts a new question. */
  reset(throughTests = false): void {
    this.traced = new Map();
    this.open.clear();
    this.metLimit = false;
    this.throughTests = throughTests;
  }

  apart(question: () => readonly Taint[]): { taints: readonly Taint[]; isCut: boolean } {
    const { traced, open, metLimit, throughTests } = this;
    this.open = new Set();
    this.reset();
    const answer = { taints: question(), isCut: this.metLimit || this.resolver.wasCutShort };
    [this.traced, this.open, this.metLimit, this.throughTests] = [traced, open, metLimit, throughTests];
    return answer;
  }

  of(expr: Expr | undefined, context: Context): readonly Taint[] {
    return expr ? this.ofValues(this.resolver.resolve(expr, context)) : NONE;
  }

  ofValues(values: readonly Value[]): readonly Taint[] {
    return values.length === 1 ? this.ofValue(values[0] as Value) : mergeTaints(values, (value) => this.ofValue(value));
  }

  private all(exprs: readonly Expr[], context: Context): readonly Taint[] {
    return mergeTaints(exprs, (expr) => this.of(expr, context));
  }

  private ofValue(value: Value): readonly Taint[] {
    const known = this.traced.get(value);
    if (known) return known;
    this.traced.set(value, NONE);
    const taints = this.resolver.within(TOO_DEEP, () => this.trace(value));
    if (value === PAST_LIMIT || taints === TOO_DEEP) this.metLimit = true;
    this.traced.set(value, taints);
    return taints;
  }

  private trace(value: Value): readonly Taint[] {
    switch (value.is) {
      case 'literal':
        return this.once(value.expr, () => this.literal(value));
      case 'part': {
        const [root, path] = rootOf(value);
        return root.is === 'summarised' ? this.summaries.applied(root, path) : this.part(value);
      }
      case 'result':
        return this.once(value.call, () => this.result(value));
      case 'parameter': {
        const { owner } = value.variable;
        const entry = this.entries.get(value.variable);
        if (!entry || entry.holds === 'request') return owner.callers.length > 0 ? NONE : UNTRACED;
        return [taint('input', { source: owner.unit, start: owner.start, end: owner.end })];
      }
      case 'given':
        return [taint('given', undefined, String(value.variable.owner.parameters.indexOf(value.variable)))];
      case 'summarised':
        return this.summaries.applied(value, []);
      case 'module':
        return value.unit
          ? this.of(value.unit.exports, undefined)
          : [taint('file', undefined, `${ROOT}/${value.path}`)];
      case 'api':
        return PAGE_STORE.test(value.api) ? [taint('file', undefined, value.api)] : NONE;
      case 'unknown':
        return UNTRACED;
    }
  }

  /** A value that is built from itself, as in a loop, adds nothing the second time round. */
  private once(expr: Expr, trace: () => readonly Taint[]): readonly Taint[] {
    if (this.open.has(expr)) return NONE;
    this.open.add(expr);
    const taints = trace();
    this.open.delete(expr);
    return taints;
  }

  private literal({ expr, context }: Literal): readonly Taint[] {
    switch (expr.op) {
      case 'text':
        if (expr.escapedAt) return [taint('payload', expr.escapedAt)];
        return expr.type === 'boolean' || expr.text === ''
          ? NONE
          : [taint('literal', undefined, expr.text.slice(0, 200))];
      case 'concat': {
        const taints = this.all(expr.parts, context);
        const framed = expr.parts.some((part) => part.op === 'text' && /\w.*\w/s.test(part.text));
        return framed ? inPart(taints, 'payload') : taints;
      }
      case 'list': {
        const isCodes = expr.items.length >= SHORTEST_PAYLOAD && expr.items.every(({ op }) => op === 'text');
        return isCodes && !this.throughTests
          ? [taint('literal', undefined, '0'.repeat(SHORTEST_PAYLOAD))]
          : this.all(expr.items, context);
      }
      case 'fields':
        // An object of a class is not its data: passing a client along does not pass the key inside it.
        return expr.instance
          ? NONE
          : this.all(
              expr.fields.map(({ value }) => value),
              context,
            );
      case 'test':
        return this.throughTests ? this.all(expr.parts, context) : NONE;
      case 'routine':
        return NONE;
      default:
        return this.all(expr.parts, context).filter(({ kind }) => kind !== 'input');
    }
  }

  private part({ api = '', of, name, member, context }: Part): readonly Taint[] {
    const at = siteOf(member);
    if (apis.ENVIRONMENT.test(api)) return [taint('environment', at)];
    if (PAGE_STORE.test(api)) return [taint('file', at, api)];
    if (of.is === 'api' && of.api === TRAFFIC) return [taint('traffic', at)];
    if (name === undefined && apis.ENVIRONMENT.test(apiOf(of) ?? '')) {
      // `env[key]` is the whole environment in a loop over it, and one unknown variable anywhere else.
      if (typeof member.key === 'string' || member.key.op === 'unknown') return this.ofValue(of);
      const keys = this.of(member.key, context);
      return ofKind(keys, 'environment').length > 0 ? this.ofValue(of) : [taint('variable', at)];
    }
    if (name === undefined) return this.ofValue(of);
    if (name === 'length' && !this.throughTests) return NONE;
    const entry = of.is === 'parameter' ? this.entries.get(of.variable) : undefined;
    if (REQUEST_DATA.test(name) && (entry?.holds === 'request' || apiOf(of) === 'flask.request'))
      return [taint('input', at)];
    const taints = this.ofValue(of);
    if (name === 'arguments' && lastName(member.of) === 'params' && ofKind(taints, 'input').length === 0) {
      return [taint('input', at)];
    }
    const discards = apis.DISCARDS.test(name) && !this.throughTests;
    if (!discards && taints.every(isSettled)) return taints;
    return mergeTaints(taints, (each) => (discards && each.kind !== 'input' ? NONE : this.narrowed(each, name, at)));
  }

  private narrowed(each: Taint, name: string, at: Taint['at']): readonly Taint[] {
    if (each.kind === 'given' && each.whole && each.detail.split('\n').length <= LONGEST_PATH)
      return [{ ...each, detail: `${each.detail}\n${name}` }];
    if (each.kind === 'environment') return /^\d+$/.test(name) ? [each] : [taint('variable', at, name)];
    return each.kind === 'literal' || apis.KEEPS_WHOLE.test(name) ? [each] : inPart([each]);
  }

  private result(result: Result): readonly Taint[] {
    const { call, context } = result;
    const api = apiOf(result.callee) ?? '';
    const method = methodOf(result);
    const at = siteOf(call);
    const receiver = receiverOf(result);
    const paths = (values: readonly Value[]): Taint[] =>
      this.resolver.texts.ofValues(values).map((path) => taint('file', at, path));
    const argument = (): readonly Value[] => (call.args[0] ? this.resolver.resolve(call.args[0], context) : []);

    const does = sinkOf(api, call)?.does;
    if (does === 'send') return this.outside.addressesOf(result).map((address) => taint('download', at, address));
    if (does === 'shell' || does === 'spawn') return this.outside.outputOf(result);
    if (apis.READS_PATH.test(api) || (this.throughTests && apis.TESTS_PATH.test(api))) return paths(argument());
    if (receiver && (apis.READS_RECEIVER.test(method) || (this.throughTests && /^(?:exists|is_file)$/.test(method))))
      return paths([receiver]);
    if (api === 'os.getenv')
      return this.resolver.texts.ofValues(argument()).map((name) => taint('variable', at, knownPart(name)));
    if (method === 'environ') return [taint('environment', at)];
    const stored = secretFromCall(api, at, () => this.resolver.texts.ofValues(argument()));
    if (stored) return stored;
    if (apis.IDENTITY.test(api)) return [taint('identity', at, api)];
    if (NOT_TEXT.test(api))
      return this.all(call.args, context).filter(({ kind }) => kind === 'literal' || kind === 'untraced');
    if (apis.DISCARDS.test(method) && !this.throughTests) return NONE;

    const own = receiver && receiver.is !== 'api' ? this.ofValue(receiver) : NONE;
    const carried = method === 'pop' || apis.KEEPS_WHOLE.test(method) ? own : inPart(own, 'environment');
    const decoding = this.decoding(result, api, method);
    const passes =
      decoding || this.throughTests || apis.CARRIES_ARGUMENTS.test(api) || apis.CARRYING_METHODS.test(method);
    if (!passes && /^(?:given|summarised)$/.test(rootOf(result.callee)[0].is))
      return [...carried, ...this.handedOver(result)];
    if (!passes) return carried.length > 0 ? carried : UNTRACED;
    const data = method.startsWith('replace') ? call.args.slice(1) : call.args;
    const given = this.all(call.named ? [...data, call.named] : data, context);
    if (decoding) return this.decoded(decoding, [...carried, ...given], result);
    return mergeTaints(
      [carried, /^(?:format|replace|replaceAll)$/.test(method) ? inPart(given) : given],
      (taints) => taints,
    );
  }

  /** A summary hides which function is called, so a secret that goes in may come out unseen. */
  private handedOver({ call, context }: Result): Taint[] {
    const taints = this.all(call.args, context);
    this.metLimit ||= ofKind(taints, 'environment', 'file').length > 0;
    return [...UNTRACED, ...ofKind(taints, 'given').map(unsure)];
  }

  private decoding({ call, context }: Result, api: string, method: string): 'always' | 'of constants' | undefined {
    if (apis.DECODES.test(api)) return 'always';
    if (apis.UNSCRAMBLES.test(api) || method === 'reverse') return 'of constants';
    if (method.startsWith('replace') && shiftsLetters(call.args[1])) return 'of constants';
    if (!apis.MAKES_BYTES.test(api)) return undefined;
    const encodings = call.args[1] ? this.resolver.texts.of(call.args[1], context) : undefined;
    if (encodings) return encodings.some((encoding) => /^(?:base64|hex)/.test(encoding)) ? 'always' : undefined;
    const texts = call.args[0] ? this.resolver.texts.of(call.args[0], context) : [];
    return texts.every((text) => text === HOLE) ? 'of constants' : undefined;
  }

  private decoded(when: 'always' | 'of constants', taints: readonly Taint[], { call }: Result): readonly Taint[] {
    const at = siteOf(call);
    // A decoder that is also given outside values meets the package's ordinary strings too.
    const isMixed = ofKind(taints, 'untraced').length > 0;
    const isOwn = ({ kind, detail }: Taint): boolean =>
      kind === 'payload' ||
      (kind === 'literal' && detail.length >= SHORTEST_PAYLOAD && (!isMixed || LOOKS_ENCODED.test(detail))) ||
      (kind === 'file' && when === 'always' && /^(?:\/@|\.?\/?\w)/.test(detail));
    const foreign = taints.filter((each) => each.kind !== 'literal' && !isOwn(each));
    const codes = Math.max(call.args.length, ofKind(taints, 'literal').length);
    const isCarried = taints.some(isOwn) || (codes >= FEWEST_CODES && foreign.length === 0);
    if (when === 'of constants') return isCarried && foreign.length === 0 ? [taint('payload', at)] : taints;
    if (ofKind(foreign, 'input', 'download').length > 0) return foreign;
    return [taint(isCarried ? 'payload' : 'decoded', at), ...foreign];
  }
}
