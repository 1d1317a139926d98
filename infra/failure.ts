import type { FailureCode } from '../contracts/events/pipeline.js';

/** An expected failure. Its message is for the user: it names the cause and, where there is one, the way out. */
export class Failure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = 'Failure';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
