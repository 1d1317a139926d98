import { setTimeout } from 'node:timers/promises';

/** Tries until `attempt` neither throws nor returns false or null. The limit only stops a hang: it times nothing. */
export async function eventually<T>(attempt: () => T | Promise<T>, limitMs = 180_000) {
  const began = Date.now();
  for (;;) {
    try {
      const result = await attempt();
      if (result !== false && result !== null) return result as Exclude<T, false | null>;
      throw new Error(`Still not true: ${attempt.toString()}`);
    } catch (error) {
      if (Date.now() > began + limitMs) throw error;
      // What is slow is mostly short of processor time, which asking again takes from it.
      await setTimeout(Math.min(100 + (Date.now() - began) / 10, 500));
    }
  }
}
