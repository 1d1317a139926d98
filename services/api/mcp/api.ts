/** Stillsafe's HTTP interface, as one caller sees it. A refusal is an error with a `status`. */
export interface Api {
  send<Reply>(method: string, path: string, body?: unknown): Promise<Reply>;
}

/** Lends the api for the length of one tool call. */
export type WithApi = <Result>(work: (api: Api) => Promise<Result>) => Promise<Result>;

export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && 'status' in error ? Number(error.status) : undefined;
}
