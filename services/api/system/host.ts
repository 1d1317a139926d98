/** The process that the api runs in. */
export abstract class Host {
  /** Tells this run from another that later takes its port. */
  abstract readonly instance: string;
  abstract ready(): boolean;
  /** Replays the projections of every service in the process, and says how many events each took. */
  abstract rebuild(): Promise<Record<string, number>>;
}
