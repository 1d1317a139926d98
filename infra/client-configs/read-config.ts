import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { readClientConfig } from './client-config.js';
import { readCycloneDx } from './cyclonedx.js';
import { isObject, UnreadableConfig } from './server.js';
import type { Entry, Server, Skipped } from './server.js';
import { parseAs, syntaxOf } from './syntax.js';
import { readListed, readTargetList } from './target-list.js';

/** Claude Code keeps its history in its config, which grows to tens of megabytes. */
const MOST_MEGABYTES = 64;

const FILE_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: 'There is no such file.',
  EISDIR: 'It is a folder. Name a file in it.',
  EACCES: 'You may not read it.',
};

export interface Config {
  readonly path: string;
  readonly servers: readonly Server[];
  readonly skipped: readonly Skipped[];
  /** Why the file as a whole yields nothing, which is never the same as holding no servers. */
  readonly problem: UnreadableConfig | null;
}

function entriesIn(path: string, text: string): Entry[] {
  if (text.includes('\0')) throw new UnreadableConfig('It is not text. Save it as UTF-8.');
  const syntax = syntaxOf(path, text);
  if (!syntax) return readTargetList(path, text);
  const root = parseAs(syntax, text);
  if (root === undefined || root === null) return [];
  if (Array.isArray(root) && root.every((item) => typeof item === 'string')) {
    return root.map((target, index) => readListed(`item ${index + 1}`, target, path));
  }
  if (Array.isArray(root)) return readClientConfig(path, { servers: root });
  if (!isObject(root)) throw new UnreadableConfig('It is neither a client config, a list of targets nor CycloneDX.');
  return readCycloneDx(root) ?? readClientConfig(path, root);
}

function unreadable(path: string, problem: UnreadableConfig): Config {
  return { path, servers: [], skipped: [], problem };
}

/** Reads a client's config, a list of targets or a CycloneDX file. Its path hints at its syntax. */
export function parseConfig(path: string, bytes: Uint8Array): Config {
  try {
    const entries = entriesIn(path, legacyHookDecode(bytes));
    const servers = entries.filter((entry) => 'targets' in entry);
    return { path, servers, skipped: entries.filter((entry) => 'reason' in entry), problem: null };
  } catch (error) {
    if (error instanceof UnreadableConfig) return unreadable(path, error);
    const tooDeep = /call stack|nest/i.test(String(error));
    return unreadable(
      path,
      new UnreadableConfig(tooDeep ? 'It is nested too deeply to read.' : 'It cannot be parsed.'),
    );
  }
}

export async function readConfig(path: string): Promise<Config> {
  const limit = MOST_MEGABYTES << 20;
  try {
    const bytes = await buffer(createReadStream(path, { end: limit }));
    if (bytes.length <= limit) return parseConfig(path, bytes);
    return unreadable(path, new UnreadableConfig(`It is over the limit of ${MOST_MEGABYTES} MB.`));
  } catch (error) {
    const { code = 'unknown error' } = error as NodeJS.ErrnoException;
    return unreadable(path, new UnreadableConfig(FILE_ERRORS[code] ?? `It cannot be read (${code}).`));
  }
}
