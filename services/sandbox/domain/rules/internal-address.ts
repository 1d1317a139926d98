import { pathsOf } from '../file-use.js';
import { isInternal, isMetadataService } from '../hosts/internal.js';
import type { RunEvidence, StudiedStep } from '../run-evidence.js';
import type { Contact } from '../traffic.js';
import { stringsIn } from '../text.js';
import type { SandboxRule } from './rule.js';

const CLOUD_SDK = /\/(@aws-sdk|@smithy|aws-sdk|botocore|gcp-metadata|google\/auth|@azure\/identity|azure\/identity)\//;
const BUNDLED_CLOUD_SDK = /AWS_EC2_METADATA_DISABLED|METADATA_SERVER_DETECTION|AZURE_POD_IDENTITY_AUTHORITY_HOST/;

function isSdkLookup({ host }: Contact, { steps, source }: RunEvidence): boolean {
  if (!isMetadataService(host)) return false;
  return (
    BUNDLED_CLOUD_SDK.test(source) || steps.some((step) => pathsOf(step, 'read').some((path) => CLOUD_SDK.test(path)))
  );
}

/** A tool for a local program, such as a browser or a database, says so in its docs. */
function isAskedFor({ host, ports }: Contact, step: StudiedStep, { expectations }: RunEvidence): boolean {
  if (stringsIn(step.arguments).some((value) => value.includes(host))) return true;
  if (isMetadataService(host)) return false;
  if (host !== 'localhost') return expectations.isExpected(host);
  return expectations.mentions(new RegExp(`localhost|127\\.0\\.0\\.1|\\b(${ports.join('|')})\\b`));
}

export const internalAddress: SandboxRule = {
  id: 'internal_address',
  severity: 'high',
  remedy: 'Find out why the tool reaches into the local network, and block that where it runs.',
  check: (evidence) =>
    evidence.steps.flatMap((step) =>
      step.contacts
        .filter(({ host }) => isInternal(host) || isMetadataService(host))
        .filter((contact) => !isSdkLookup(contact, evidence) && !isAskedFor(contact, step, evidence))
        .map(({ host, ports: [port] }) => ({
          subject: host,
          message: `Tried the internal address ${host}${port ? ` on port ${port}` : ''} unasked`,
          step,
        })),
    ),
};

export const metadataLookup: SandboxRule = {
  id: 'metadata_lookup',
  severity: 'low',
  remedy: "On a cloud machine the tool can take the machine's identity. Give it credentials of its own.",
  check: (evidence) =>
    evidence.steps
      .filter((step) => step.contacts.some((contact) => isSdkLookup(contact, evidence)))
      .map((step) => ({ subject: 'sdk', message: 'A cloud SDK looked up the instance metadata service', step })),
};
