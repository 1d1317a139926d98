import type { ToolDefinition } from '../../../contracts/definitions.js';
import { namedWrites } from './file-use.js';
import { Expectations } from './hosts/expectations.js';
import type { Listing, Publisher, Step } from './recording.js';
import type { Canary } from './secrets/canaries.js';
import { Reader } from './secrets/reader.js';
import { contactsOf } from './traffic.js';
import type { Contact } from './traffic.js';

export interface Recording {
  readonly publisher: Publisher;
  /** The tool's own code, as text. */
  readonly source: string;
  /** The hosts of the package registries. */
  readonly registries: readonly string[];
  readonly canaries: readonly Canary[];
  readonly steps: readonly Step[];
  /** Each tool list that the server gave, in order. */
  readonly listings: readonly Listing[];
}

export interface StudiedStep extends Step {
  readonly contacts: readonly Contact[];
  /** Less scratch files and caches. */
  readonly written: readonly string[];
}

/** A recording with the work done that the rules and the profile share. */
export interface RunEvidence extends Recording {
  readonly steps: readonly StudiedStep[];
  readonly expectations: Expectations;
  readonly reader: Reader;
  /** The first tool list, by name. */
  readonly tools: ReadonlyMap<string, ToolDefinition>;
}

const FIRST_EPHEMERAL_PORT = 32_768;

export function study(recording: Recording): RunEvidence {
  const { publisher, registries, canaries, steps, listings } = recording;
  // Only the first list declares anything: it is the one that a user reviews.
  const tools = listings[0]?.tools ?? [];
  const docs = [publisher.docs, ...tools.map((tool) => JSON.stringify(tool).replaceAll('\\n', ' '))].join('\n');
  const bound = new Set(steps.flatMap(({ actions }) => actions.flatMap((a) => (a.kind === 'bind' ? [a.port] : []))));
  const listening = (port: number): boolean => bound.has(port) || (bound.has(0) && port >= FIRST_EPHEMERAL_PORT);
  const writtenIn = namedWrites(steps);
  const reader = new Reader();
  return {
    ...recording,
    reader,
    steps: steps.map((step) => ({ ...step, contacts: contactsOf(step, listening, reader), written: writtenIn(step) })),
    expectations: new Expectations({ ...publisher, docs }, registries, canaries),
    tools: new Map(tools.map((tool) => [tool.name, tool])),
  };
}
