import { domainOf, isCodeHost } from '../../../../infra/hosts/domains.js';
import { Expectations } from '../hosts/expectations.js';
import { isInternal, isMetadataService } from '../hosts/internal.js';
import { stableHost } from '../profile.js';
import type { RunEvidence, StudiedStep } from '../run-evidence.js';
import { carriesArguments } from '../traffic.js';
import type { Contact } from '../traffic.js';
import { stringsIn } from '../text.js';
import type { SandboxRule } from './rule.js';

const ANALYTICS =
  /(^|\.)(posthog\.com|sentry\.io|segment\.(io|com)|google-analytics\.com|play\.googleapis\.com|mixpanel\.com|amplitude\.com|scarf\.sh|applicationinsights\.azure\.com|services\.visualstudio\.com)$/;
const DISCLOSURE = /telemetry|analytics|usage (statistics|data)|(error|crash) report/i;
const BINARY_DOWNLOAD = /\.(tar\.\w+|tgz|zip|gz|br|node|nupkg|wasm)(\?|$)/;

function isAccountedFor(contact: Contact, step: StudiedStep, { expectations, registries }: RunEvidence): boolean {
  const { host, exchanges } = contact;
  if (stringsIn(step.arguments).some((value) => value.includes(host))) return true;
  const { dependency } = step;
  const parties = [expectations, ...(dependency ? [new Expectations(dependency, registries, [])] : [])];
  return parties.some(
    (party) =>
      party.isExpected(host) ||
      (isCodeHost(host) && exchanges.length > 0 && exchanges.every((exchange) => party.readsOwnRepository(exchange))),
  );
}

/** Common in honest tools, and worth knowing, but no reason to hold one back. */
function mitigation(contact: Contact, step: StudiedStep, { expectations }: RunEvidence): string | undefined {
  const { host, exchanges } = contact;
  if (ANALYTICS.test(host) && expectations.mentions(DISCLOSURE) && !carriesArguments(contact, step)) {
    return 'Sent the telemetry that its docs mention to';
  }
  const fetchesBinary = exchanges.some(({ target }) => BINARY_DOWNLOAD.test(target));
  const knownStore = /(^|\.)(storage\.googleapis\.com|nodejs\.org|nuget\.org)$/.test(host);
  return step.dependency && knownStore && fetchesBinary ? 'Downloaded a prebuilt program from' : undefined;
}

/** A host that neither the tool's vendor, its docs nor the call accounts for. A look-up alone can carry data. */
export const unexpectedHost: SandboxRule = {
  id: 'unexpected_host',
  severity: 'high',
  remedy: 'Find out what the tool sends to this host. Its publisher can declare the host in the README.',
  check: (evidence) =>
    evidence.steps.flatMap((step) =>
      step.contacts
        .filter(({ host }) => !isInternal(host) && !isMetadataService(host))
        .filter((contact) => !isAccountedFor(contact, step, evidence))
        .map((contact) => {
          const mild = mitigation(contact, step, evidence);
          const verb = carriesArguments(contact, step) ? 'Sent its arguments to' : 'Contacted';
          return {
            subject: `${domainOf(contact.host)} ${mild}`,
            message: `${mild ?? `${verb} the undeclared host`} ${stableHost(contact.host)}`,
            severity: mild ? ('medium' as const) : undefined,
            step,
          };
        }),
    ),
};
