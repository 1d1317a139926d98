import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { damaged, unlessItHangs } from './damage.js';
import { PARSERS } from './parsers.js';

test.each(Object.entries(PARSERS))('damaged %s get a result or a typed refusal', async (_, parser) => {
  const { samples, read, refusals = [] } = parser;
  const crashes: string[] = [];
  for (const sample of samples) await read(sample);
  for (const text of fc.sample(damaged(samples), { seed: Number(process.env.SEED ?? 1), numRuns: 200 })) {
    try {
      await unlessItHangs(() => read(text));
    } catch (error) {
      const { name, message, constructor } = error as Error;
      const input = JSON.stringify(text.replace(/(.{1,30}?)\1{1000,}/s, '$1$1…'));
      const refused =
        !message.includes('timed out') && [name, constructor.name].some((type) => refusals.includes(type));
      if (!refused) crashes.push(`${name}: ${message.slice(0, 200)}, on ${input}`);
    }
    expect(crashes).toEqual([]);
  }
});
