import { posix, win32 } from 'node:path';

export interface Machine {
  readonly platform: NodeJS.Platform;
  readonly home: string;
  readonly env: NodeJS.ProcessEnv;
}

const IN_A_PROJECT = [
  '.mcp.json',
  '.cursor/mcp.json',
  '.vscode/mcp.json',
  '.vscode/settings.json',
  '.gemini/settings.json',
  '.codex/config.toml',
  '.zed/settings.json',
];

const IN_THE_HOME_FOLDER = [
  '.claude.json',
  '.cursor/mcp.json',
  '.codeium/windsurf/mcp_config.json',
  '.gemini/settings.json',
  '.codex/config.toml',
  '.config/zed/settings.json',
  '.config/goose/config.yaml',
];

const IN_APPLICATION_DATA = [
  'Claude/claude_desktop_config.json',
  ...['Code', 'Code - Insiders'].flatMap((editor) => [`${editor}/User/mcp.json`, `${editor}/User/settings.json`]),
];

function pathsOn({ platform }: Machine): typeof posix {
  return platform === 'win32' ? win32 : posix;
}

function applicationData({ platform, home, env }: Machine): string[] {
  if (platform === 'win32') return [env.APPDATA || win32.join(home, 'AppData', 'Roaming')];
  if (platform === 'darwin') return [posix.join(home, 'Library', 'Application Support')];
  return [posix.join(home, '.config'), ...(env.XDG_CONFIG_HOME ? [env.XDG_CONFIG_HOME] : [])];
}

/** Where clients look for a project's own servers. */
export function projectConfigs(machine: Machine, folder: string): string[] {
  return IN_A_PROJECT.map((file) => pathsOn(machine).resolve(folder, file));
}

/** Where clients keep the servers of this user, in every project. */
export function userConfigs(machine: Machine): string[] {
  const { home, env, platform } = machine;
  const within = (folder: string | undefined, files: string[]): string[] =>
    folder ? files.map((file) => pathsOn(machine).resolve(folder, file)) : [];
  const editors = platform === 'win32' ? ['Zed/settings.json', 'Block/goose/config/config.yaml'] : [];
  return [
    ...applicationData(machine).flatMap((folder) => within(folder, [...IN_APPLICATION_DATA, ...editors])),
    ...within(home, IN_THE_HOME_FOLDER),
    ...within(env.XDG_CONFIG_HOME, ['zed/settings.json', 'goose/config.yaml']),
    ...within(env.CODEX_HOME, ['config.toml']),
    ...within(env.CLAUDE_CONFIG_DIR, ['.claude.json']),
  ];
}
