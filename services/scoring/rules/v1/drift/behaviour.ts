import type { BehavioralObservation, ProfileStep } from '../../../../../contracts/evidence/observation.js';
import { added } from './change.js';
import type { Change } from './change.js';

type Run = BehavioralObservation | null;

export const BEHAVIOUR_RULES = ['new_host_receives_arguments', 'new_outside_address'];

function actor({ phase, tool_name }: ProfileStep): string {
  return tool_name === null ? `Its ${phase} phase` : `The call ${tool_name}`;
}

function newRecipients(baseline: readonly ProfileStep[], step: ProfileStep): Change[] {
  const known = baseline.flatMap(({ hosts }) => hosts.filter(({ receives_arguments }) => receives_arguments));
  const outside = step.hosts.filter(({ vendor, receives_arguments }) => receives_arguments && !vendor);
  return added(known, outside, ({ host }) => host).map(({ host }) => ({
    rule: 'new_host_receives_arguments',
    severity: 'high',
    message: `${actor(step)} now sends its arguments to ${host}, which is not the vendor's`,
    remedy: 'Stay on the baseline until you know who runs that host.',
    after: host,
  }));
}

function newAddresses(same: readonly ProfileStep[], step: ProfileStep): Change[] {
  const known = same.flatMap(({ addresses }) => addresses);
  const outside = step.addresses.filter(({ vendor }) => !vendor);
  return added(known, outside, ({ value }) => value).map(({ value }) => ({
    rule: 'new_outside_address',
    severity: step.phase === 'call' ? 'high' : 'medium',
    message: `${actor(step)} now sends ${value}, which no argument supplied`,
    remedy: 'Someone else may be getting a copy. Stay on the baseline, and check what this version has sent.',
    after: value,
  }));
}

/** What a run did that the baseline's did not. A baseline that never got as far as a call shows nothing about calls. */
export function behaviourChanges(baseline: Run, run: Run): Change[] {
  if (!baseline || !run) return [];
  const called = baseline.tools_called.length > 0;
  return run.profile.flatMap((step) => {
    const { phase, tool_name } = step;
    const same = baseline.profile.filter((was) => was.phase === phase && was.tool_name === tool_name);
    const reached = tool_name === null ? baseline.status === 'exercised' : baseline.tools_called.includes(tool_name);
    const comparable = reached || (called && baseline.status === 'exercised');
    const changes = [
      ...(comparable ? newRecipients(baseline.profile, step) : []),
      ...(reached ? newAddresses(same, step) : []),
    ];
    return changes.map((change) => (tool_name === null ? change : { ...change, tool_name }));
  });
}

/** Only what a second run did as well counts. */
export function confirmedBehaviourChanges(baseline: Run, run: Run, confirmation: Run): Change[] {
  const again = new Set(behaviourChanges(baseline, confirmation).map(({ message }) => message));
  return behaviourChanges(baseline, run).filter(({ message }) => again.has(message));
}
