import { agentConfigWrite } from './agent-config-write.js';
import { CAPABILITIES } from './capabilities.js';
import { codeInjection } from './code-injection.js';
import { commandInjection } from './command-injection.js';
import { credentialExfiltration } from './credential-exfiltration.js';
import { decodedPayloadExecuted } from './decoded-payload-executed.js';
import { downloadExecuted } from './download-executed.js';
import { embeddedSecret } from './embedded-secret.js';
import { gypCommand } from './gyp-command.js';
import { insecureDeserialization } from './insecure-deserialization.js';
import { lookalikeName } from './lookalike-name.js';
import { MODEL_TEXT_RULES } from './model-text.js';
import { networkedBuildScript } from './networked-build-script.js';
import { obfuscatedCode } from './obfuscated-code.js';
import type { Rule } from './rule.js';
import { sandboxProbe } from './sandbox-probe.js';
import { skillBroadGrant } from './skill-broad-grant.js';
import { skillPrerequisite } from './skill-prerequisite.js';
import { unreadableCode } from './unreadable-code.js';

/** The rules on files. Among findings of one severity, the first here is the one that an answer cites. */
export const CODE_RULES: readonly Rule[] = [
  credentialExfiltration,
  decodedPayloadExecuted,
  downloadExecuted,
  agentConfigWrite,
  ...MODEL_TEXT_RULES,
  commandInjection,
  codeInjection,
  insecureDeserialization,
  obfuscatedCode,
  sandboxProbe,
  gypCommand,
  networkedBuildScript,
  skillPrerequisite,
  embeddedSecret,
  lookalikeName,
  skillBroadGrant,
  unreadableCode,
  ...CAPABILITIES,
];
