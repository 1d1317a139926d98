import type { Target } from '../../contracts/target.js';

/** An entry that names something Stillsafe can check. It holds no secret. */
export interface Server {
  readonly name: string;
  /** Several when a bridge stands in front of the server. */
  readonly targets: readonly Target[];
  /** The names of the variables and headers that it is given. Their values are never read. */
  readonly variables: readonly string[];
}

export interface Skipped {
  readonly name: string;
  readonly reason: string;
}

export type Entry = Server | Skipped;

/** A file that yields nothing. Its message never quotes the file, which may hold secrets. */
export class UnreadableConfig extends Error {
  constructor(
    problem: string,
    readonly place?: { readonly line: number; readonly column: number },
  ) {
    super(place ? `Syntax error at line ${place.line}, column ${place.column}: ${problem}.` : problem);
  }
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
