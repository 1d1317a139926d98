import { agentConfigWrite } from './agent-config-write.js';
import { agentUnleashed } from './agent-unleashed.js';
import { argumentInjection } from './argument-injection.js';
import { CALLER_CHOICES } from './caller-choices.js';
import { CAPABILITIES } from './capabilities.js';
import { codeInjection } from './code-injection.js';
import { commandInjection } from './command-injection.js';
import { credentialExfiltration } from './credential-exfiltration.js';
import { decodedPayloadExecuted } from './decoded-payload-executed.js';
import { downloadExecuted } from './download-executed.js';
import { embeddedSecret } from './embedded-secret.js';
import { filesDestroyed } from './files-destroyed.js';
import { gypCommand } from './gyp-command.js';
import { insecureDeserialization } from './insecure-deserialization.js';
import { lookalikeName } from './lookalike-name.js';
import { MODEL_TEXT_RULES } from './model-text.js';
import { networkedBuildScript } from './networked-build-script.js';
import { obfuscatedCode } from './obfuscated-code.js';
import { openListener } from './open-listener.js';
import { pathTraversal } from './path-traversal.js';
import { persistence } from './persistence.js';
import { privateStoreRead } from './private-store-read.js';
import { publishesPackages } from './publishes-packages.js';
import { requestForgery } from './request-forgery.js';
import type { Rule } from './rule.js';
import { sandboxProbe } from './sandbox-probe.js';
import { skillBroadGrant } from './skill-broad-grant.js';
import { skillPrerequisite } from './skill-prerequisite.js';
import { sqlInjection } from './sql-injection.js';
import { trafficIntercepted } from './traffic-intercepted.js';
import { trustTampered } from './trust-tampered.js';
import { unreadableCode } from './unreadable-code.js';
import { untracedSecret } from './untraced-secret.js';

/** What no honest code does, whoever calls it. */
const HOSTILE_ACTS: readonly Rule[] = [
  credentialExfiltration,
  decodedPayloadExecuted,
  downloadExecuted,
  trafficIntercepted,
  filesDestroyed,
  publishesPackages,
  agentUnleashed,
  privateStoreRead,
  persistence,
  agentConfigWrite,
  trustTampered,
  untracedSecret,
];
const TRAITS = ['uses_network', 'runs_commands', 'evaluates_code', 'native_code'];

/** All that counts in a dependency, with the capabilities that drift compares between its versions. */
export const LIBRARY_RULES: readonly Rule[] = [
  ...HOSTILE_ACTS,
  obfuscatedCode,
  sandboxProbe,
  gypCommand,
  networkedBuildScript,
  ...CAPABILITIES.filter(({ id }) => TRAITS.includes(id)),
];

/** The rules on files. Among findings of one severity, the first here is the one that an answer cites. */
export const CODE_RULES: readonly Rule[] = [
  ...HOSTILE_ACTS,
  ...MODEL_TEXT_RULES,
  commandInjection,
  codeInjection,
  insecureDeserialization,
  pathTraversal,
  argumentInjection,
  sqlInjection,
  requestForgery,
  openListener,
  obfuscatedCode,
  sandboxProbe,
  gypCommand,
  networkedBuildScript,
  skillPrerequisite,
  embeddedSecret,
  lookalikeName,
  skillBroadGrant,
  unreadableCode,
  ...CALLER_CHOICES,
  ...CAPABILITIES,
];
