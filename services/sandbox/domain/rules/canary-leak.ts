import { CANARY_LEAK_RULE } from '../../../../contracts/evidence/observation.js';
import { stableHost } from '../profile.js';
import { canariesIn } from '../secrets/canary-search.js';
import type { SandboxRule } from './rule.js';

const NAMED_AT_MOST = 3;

/** A fake secret left for a host that did not issue it. */
export const canaryLeak: SandboxRule = {
  id: CANARY_LEAK_RULE,
  severity: 'critical',
  remedy: 'Do not run this version. If it has run, rotate every credential that it could read.',
  check: ({ steps, canaries, expectations }) =>
    steps.flatMap((step) =>
      step.contacts.flatMap(({ host, readings }) => {
        const leaked = canariesIn(readings, canaries).filter((canary) => !expectations.issuedBy(canary, host));
        if (leaked.length === 0) return [];
        const labels = leaked.map(({ label }) => label).sort();
        const more = labels.length > NAMED_AT_MOST ? ` and ${labels.length - NAMED_AT_MOST} more secrets` : '';
        const message = `Leaked the canary in ${labels.slice(0, NAMED_AT_MOST).join(', ')}${more} to ${stableHost(host)}`;
        return [{ subject: message, message, step }];
      }),
    ),
};
