import { setTimeout } from 'node:timers/promises';

/** Tries until `attempt` neither throws nor returns false or null. The limit only stops a hang: it times nothing. */
export async function eventually<T>(attempt: () => T | Promise<T>, limitMs = 90_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      const result = await attempt();
      if (result !== false && result !== null) return result as Exclude<T, false | null>;
      throw new Error(`Still not true: ${attempt.toString()}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}
