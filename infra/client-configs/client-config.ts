import { basename } from 'node:path';
import { looksLikeServer, readServer } from './server-entry.js';
import { isObject } from './server.js';
import type { Entry } from './server.js';

/** Where clients keep their map of servers. */
const SERVER_MAPS: readonly (readonly string[])[] = [
  ['mcpServers'],
  ['servers'],
  ['mcp', 'servers'],
  ['mcp.servers'],
  ['mcp_servers'],
  ['context_servers'],
  ['settings', 'mcp', 'servers'],
  ['customizations', 'vscode', 'mcp', 'servers'],
];

/** These keys mean something else to other programs, so they count only when they hold something like a server. */
const SHARED_KEYS = ['extensions', 'mcp'];

/** A client's general settings, in which an object with a `command` or `url` is no MCP server. */
const SETTINGS_FILE = /^(settings(\.local)?\.json|\.claude\.json|config\.(toml|ya?ml))$/i;

function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isObject(value) ? value[key] : undefined), root);
}

function entriesOf(label: string, map: unknown): Entry[] {
  if (map === undefined || map === null) return [];
  if (Array.isArray(map)) {
    return map.map((entry: unknown, index) => {
      const name = valueAt(entry, ['name']);
      return readServer(typeof name === 'string' ? name : `${label}[${index}]`, entry);
    });
  }
  if (!isObject(map)) return [{ name: label, reason: 'It should map the names of servers to their settings.' }];
  return Object.entries(map).map(([name, entry]) => readServer(name, entry));
}

function holdsServers(map: unknown): boolean {
  return isObject(map) && Object.values(map).some((entry) => looksLikeServer(entry) || valueAt(entry, ['type']));
}

function serversIn(root: unknown): Entry[] {
  return [
    ...SERVER_MAPS.flatMap((path) => entriesOf(path.join('.'), valueAt(root, path))),
    ...SHARED_KEYS.flatMap((key) => {
      const map = valueAt(root, [key]);
      return holdsServers(map) && !looksLikeServer(map) && !valueAt(map, ['servers']) ? entriesOf(key, map) : [];
    }),
  ];
}

/** Every server in a parsed config of any client, those of its projects included. */
export function readClientConfig(path: string, root: Record<string, unknown>): Entry[] {
  const projects = isObject(root.projects) ? Object.values(root.projects) : [];
  const entries = [root, ...projects].flatMap(serversIn);
  if (entries.length > 0 || SETTINGS_FILE.test(basename(path))) return entries;
  if (typeof root.command === 'string') return [readServer(basename(path), root)];
  // A plugin's file may be the bare map.
  const { $schema: _schema, inputs: _inputs, ...bare } = root;
  const keyless = basename(path) !== 'package.json' && Object.values(bare).some(looksLikeServer);
  if (keyless) return entriesOf(basename(path), bare);
  const misspelled = Object.keys(root).find((key) => /^mcp[-_ ]?servers?$/i.test(key) && holdsServers(root[key]));
  return misspelled ? entriesOf(misspelled, root[misspelled]) : [];
}
