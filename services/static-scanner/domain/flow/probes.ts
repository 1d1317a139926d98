import { ofKind } from '../effect.js';
import type { Effect, Taint } from '../effect.js';
import { combine } from '../syntax/form.js';
import type { Condition, Member, Routine } from '../syntax/form.js';
import type { Resolver } from './resolver.js';
import type { Taints } from './taints.js';

const STEPS = 1500;
const MOST_CONDITIONS = 24;
const MACHINE_FILE =
  /^\/(?:proc|sys|run)\/|^\/\.docker|^\/etc\/(?:hostname|faketime)|gvisor|runsc|faketime|vbox|vmware/i;
const MACHINE_VARIABLE =
  /^(?:LD_PRELOAD|FAKETIME\w*|USER(?:NAME)?|LOGNAME|HOSTNAME|COMPUTERNAME|CI|GITHUB_ACTIONS|container)$/;
const NAMED_VARIABLE = /^\.([A-Z][A-Z\d_]*)[\s;,)]/;
/** Signs that only someone who expects to be watched looks for. */
const ANALYSIS =
  /sandbox|cuckoo|malware|gvisor|runsc|faketime|tracerpid|strace|bwrap|bubblewrap|firejail|honeypot|wireshark|stillsafe|analy(?:sis|st)/i;
/** Honest code looks for these too, to adapt. It does not then stop without a word. */
const VIRTUAL =
  /dockerenv|containerenv|docker|kubepods|vbox|virtualbox|vmware|qemu|hypervisor|08:00:27|00:0c:29|sys\.gettrace/i;

/** A cheap test of a file's text, so that only files that could probe are traced. */
export function mayProbe(text: string): boolean {
  return ANALYSIS.test(text) || VIRTUAL.test(text);
}

/** Most reads of the environment spell out a variable that says nothing of the machine. */
export function mayReadMachine({ within, end }: Member): boolean {
  const name = NAMED_VARIABLE.exec(within.unit.text.slice(end, end + 80))?.[1];
  return name === undefined || MACHINE_VARIABLE.test(name);
}

function isMachineFact({ kind, detail }: Taint): boolean {
  return (
    kind === 'identity' ||
    (kind === 'file' && MACHINE_FILE.test(detail)) ||
    (kind === 'variable' && MACHINE_VARIABLE.test(detail))
  );
}

/** Finds decisions that rest on whether the machine is an analyst's. `readers` are the functions that read a fact of it. */
export function probesIn(readers: ReadonlySet<Routine>, resolver: Resolver, tracer: Taints): Effect[] {
  const callers = [...readers].flatMap(({ callers: calls, parent }) => [
    ...calls.slice(0, MOST_CONDITIONS).map(({ within }) => within),
    ...(parent ? [parent] : []),
  ]);
  return [...new Set([...readers, ...callers])].flatMap((routine) => {
    const decisions: Condition[] = readers.has(routine)
      ? [...routine.conditions, ...routine.returns.map((test) => ({ test, start: routine.start, leaves: undefined }))]
      : routine.conditions.filter(({ leaves }) => leaves);
    return decisions.slice(0, MOST_CONDITIONS).flatMap(({ test, leaves }): Effect[] => {
      if (!leaves && (test.op === 'fields' || test.op === 'concat')) return [];
      const taints = resolver.ask(STEPS, () => {
        tracer.reset(true);
        return tracer.of(combine('test', [test]), undefined);
      });
      const facts = taints.filter(isMachineFact);
      const signs = [...facts, ...ofKind(taints, 'literal')]
        .map(({ detail }) => detail)
        .filter((sign) => sign.length < 80 && !sign.startsWith('-'));
      const stops =
        leaves === 'process' ||
        (leaves === 'function' &&
          routine.parameters.length === 0 &&
          new Set(signs.filter((sign) => VIRTUAL.test(sign))).size > 1);
      const targets = signs.filter((sign) => ANALYSIS.test(sign) || (stops && VIRTUAL.test(sign)));
      const at = facts[0]?.at;
      return at && targets.length > 0 ? [{ kind: 'probe', at, targets, taints: [], within: routine }] : [];
    });
  });
}
