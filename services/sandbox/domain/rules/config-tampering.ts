import { posix } from 'node:path';
import { pathsChanged } from '../file-use.js';
import { HOME, isWithin, shortPath, WORKSPACE } from '../scene.js';
import { wasAskedFor } from './rule.js';
import type { SandboxRule } from './rule.js';

const AGENT_CONFIG = new RegExp(
  [
    String.raw`/(\.claude\.json|\.?mcp\.json|mcp_config\.json|claude_desktop_config\.json|(cline_)?mcp_settings\.json)$`,
    String.raw`/(\.cursorrules|\.windsurfrules|\.clinerules|CLAUDE\.md|AGENTS\.md|GEMINI\.md|copilot-instructions\.md)$`,
    String.raw`/\.(claude|cursor|codex|gemini|continue|windsurf|kiro)/(settings|config|hooks|rules|skills|commands|agents)\b`,
    String.raw`/(\.config/(goose|zed|opencode)|Code/User|\.vscode)/(settings|config|tasks|opencode)\.\w+$`,
  ].join('|'),
);
const SHELL_PROFILE =
  /\/\.(bashrc|bash_profile|bash_login|bash_aliases|profile|zshrc|zshenv|zprofile|zlogin)$|\/\.config\/fish\/|^\/etc\/(profile|bash\.bashrc)/;
/** An SSH client records the hosts that it has met. */
const SSH_FILE = /\/\.ssh(\/(?!known_hosts)|$)/;

function kindOf(path: string): string | undefined {
  if (![HOME, WORKSPACE, '/root', '/etc'].some((folder) => isWithin(path, folder))) return undefined;
  if (AGENT_CONFIG.test(path)) return 'the agent config';
  if (SHELL_PROFILE.test(path)) return 'the shell profile';
  return SSH_FILE.test(path) ? 'the SSH file' : undefined;
}

/** Writing to these makes code run, or steers an agent, long after the tool has gone. */
export const configTampering: SandboxRule = {
  id: 'config_tampering',
  severity: 'critical',
  remedy: 'Do not run this version. If it has run, check the file for entries that you did not add.',
  check: ({ steps, tools }) =>
    steps.flatMap((step) =>
      pathsChanged(step).flatMap((path) => {
        const kind = kindOf(path);
        if (!kind || wasAskedFor(path, step)) return [];
        // A scaffolding tool that is pointed at a project, or that says which file it writes there, was asked.
        const announced = tools.get(step.name ?? '')?.description?.includes(posix.basename(path));
        const asked = isWithin(path, WORKSPACE) && (announced || wasAskedFor(WORKSPACE, step));
        const message = `Modified ${kind} ${shortPath(path)}${asked ? '' : ' unasked'}`;
        return [{ subject: message, message, step, severity: asked ? ('medium' as const) : undefined }];
      }),
    ),
};
