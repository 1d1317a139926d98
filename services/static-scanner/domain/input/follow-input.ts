import { group } from 'd3-array';
import { taint } from '../effect.js';
import { Destinations } from '../flow/destinations.js';
import type { OutsideCall } from '../flow/linker.js';
import type { Resolver } from '../flow/resolver.js';
import { Schemas } from '../flow/schemas.js';
import type { Taints } from '../flow/taints.js';
import type { ToolFinder } from '../flow/tools.js';
import type { Program } from '../program.js';
import { siteOf } from '../syntax/form.js';
import { Attribution } from './attribution.js';
import { Calls } from './calls.js';
import type { InputUse } from './input-use.js';
import { goListeners } from './go-listeners.js';
import { Listeners } from './listeners.js';
import { Tracer } from './tracer.js';
import { sinkCallsIn, Uses } from './uses.js';

/** Records what a caller can steer, and who can be a caller. Code that nobody outside calls costs nothing. */
export function followInput(
  program: Program,
  outside: readonly OutsideCall[],
  { resolver, finder, taints }: { resolver: Resolver; finder: ToolFinder; taints: Taints },
): void {
  const { entries } = taints;
  const units = [...program.units];
  const mayServe = ({ text }: { text: string }): boolean =>
    /params\??\.arguments|ServerTransport|FastMCP|New(?:SSE|StreamableHTTP)/.test(text);
  if (entries.size === 0 && finder.routes.size === 0 && !units.some(mayServe)) return;

  const calls = new Calls(resolver, units);
  const dispatchers = [...entries].flatMap(([{ owner }, { holds }]) =>
    holds === 'message' || holds === 'tool name' ? [owner] : [],
  );
  const attribution = new Attribution(finder.tools, new Set(dispatchers));
  const tracer = new Tracer({
    calls,
    schemas: new Schemas(resolver),
    entries,
    toolOf: (routine) => attribution.toolOf(routine),
  });
  const finds = new Uses(tracer, attribution, taints, new Destinations(resolver));
  const steered: InputUse[] = [];
  for (const [unit, sinks] of group(sinkCallsIn(units, outside), ({ call }) => call.within.unit)) {
    program.guarded(unit, () => {
      for (const each of sinks) {
        const { uses, isWhole } = finds.of(each);
        const effect = { at: siteOf(each.call), targets: [each.name], taints: [], within: each.call.within };
        if (uses.length > 0) program.record({ ...effect, kind: 'steered', uses });
        if (!isWhole && !each.sink.spelled)
          program.record({ ...effect, kind: 'untraced', taints: [taint('input', undefined)] });
        steered.push(...uses.filter(({ from, role }) => from === 'web' && /^(?:shell|words|code)$/.test(role)));
      }
    });
  }
  const listeners = new Listeners(calls, finder.routes, steered);
  for (const unit of units) {
    program.guarded(unit, () => {
      for (const { call, listener } of unit.language === 'go' ? goListeners(unit, program, calls) : listeners.in(unit))
        program.record({ kind: 'listen', at: siteOf(call), targets: [], taints: [], within: call.within, listener });
    });
  }
}
