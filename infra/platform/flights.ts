import { log } from '../telemetry/log.js';

/** Background work of which at most one of each name is under way. */
export class Flights {
  private readonly running = new Map<string, Promise<void>>();

  /** Joins the work of this name, or starts it. It never rejects: a failure is logged. */
  run(name: string, work: () => Promise<void>): Promise<void> {
    const flight =
      this.running.get(name) ??
      work()
        .catch((error: unknown) => log.warn({ err: error, work: name }, 'Background work failed'))
        .finally(() => this.running.delete(name));
    this.running.set(name, flight);
    return flight;
  }

  async ended(): Promise<void> {
    await Promise.all(this.running.values());
  }
}
