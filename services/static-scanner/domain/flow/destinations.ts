import { knownPart } from '../effect.js';
import { HOLE } from '../syntax/form.js';
import type { Call, Expr } from '../syntax/form.js';
import { variableOf } from '../syntax/scopes.js';
import { OPENS } from './apis.js';
import type { Resolver } from './resolver.js';
import { apiOf, methodOf, receiverOf } from './values.js';
import type { Context, Result, Value } from './values.js';

const ADDRESS_FIELDS = ['url', 'hostname', 'host', 'baseURL', 'base_url', 'prefixUrl'];
const CARRIES_DATA = /^(?:write|end|send\w*|setHeader|set|query|on)$/;
const ADDRESS = /^(?:\w+:\/\/|[^\s/]*\.[a-z]{2,}(?::\d+)?$|\d+\.\d+\.\d+\.\d+|localhost)/i;

/** Works out where a call sends or writes, which is often said by an earlier call on the same object. */
export class Destinations {
  constructor(private readonly resolver: Resolver) {}

  /** `a(x).b(y)` gives the call of `b`, then that of `a`. */
  chainOf(result: Result): Result[] {
    const chain: Result[] = [];
    for (let value: Value | undefined = result; value;) {
      if (value.is === 'result') chain.push(value);
      value = value.is === 'result' ? value.callee : value.is === 'part' ? value.of : undefined;
    }
    return chain;
  }

  /** Never empty: an address that is not known is a hole. */
  addresses(result: Result): string[] {
    const named = this.chainOf(result)
      .filter((link) => !CARRIES_DATA.test(methodOf(link)) || methodOf(link) === 'sendBeacon')
      .flatMap((link) => this.namedBy(link.call, link.context));
    const found =
      named.length > 0 ? named : this.connections(result).flatMap((call) => this.namedBy(call, result.context));
    return found.length > 0 ? [...new Set(found)] : [HOLE];
  }

  /** The paths of open files. */
  files(handles: readonly Value[]): string[] {
    return handles.flatMap((handle) => {
      if (handle.is !== 'result') return [];
      const receiver = receiverOf(handle);
      const api = apiOf(handle.callee) ?? '';
      if (api.startsWith('tempfile.')) return this.resolver.texts.ofValues([handle]);
      if (OPENS.test(api))
        return handle.call.args[0] ? this.resolver.texts.of(handle.call.args[0], handle.context) : [];
      return receiver && methodOf(handle) === 'open' ? this.resolver.texts.ofValues([receiver]) : [];
    });
  }

  private namedBy(call: Call, context: Context): string[] {
    const { resolver } = this;
    const [first, second] = call.args;
    const field = (of: Expr | undefined, keys: readonly string[]): string[] =>
      keys.flatMap((key) => resolver.texts.ofValues(resolver.fieldOf(of, key, call, context)));
    const leading = first ? resolver.texts.of(first, context) : [];
    // `request('POST', url)` and `connect(port, host)` name the address second.
    const direct =
      second && leading.length > 0 && leading.every((text) => /^(?:[A-Z]+|\d+)$/.test(text))
        ? resolver.texts.of(second, context)
        : leading;
    const isPair = first?.op === 'list';
    const candidates = [
      ...direct,
      ...field(first, isPair ? ['0'] : ADDRESS_FIELDS),
      ...field(call.named, ADDRESS_FIELDS),
    ];
    return candidates.filter((text) => ADDRESS.test(text) && knownPart(text) !== '');
  }

  /** `socket.connect(address)` and `request.open(method, url)`, on the variable that is then sent through. */
  private connections({ call }: Result): Call[] {
    if (call.callee.op !== 'member' || call.callee.of.op !== 'name') return [];
    const variable = variableOf(call.callee.of);
    const { calls } = call.within.unit;
    const at = calls.indexOf(call);
    return calls
      .slice(Math.max(0, at - 40), at + 40)
      .filter(
        ({ callee }) =>
          callee.op === 'member' &&
          (callee.key === 'connect' || callee.key === 'open') &&
          callee.of.op === 'name' &&
          variableOf(callee.of) === variable,
      );
  }
}
