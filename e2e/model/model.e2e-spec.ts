import { expect, test } from '@jest/globals';
import { onEitherBus } from '../harness/index.js';
import { playSeed } from './game.js';

onEitherBus('random publishes, removals, advisories, outages, watches and restarts', (bus) => {
  test('no tool reads safe over malware or unaccepted drift, and all who held malware are told', async () => {
    const demanded = await playSeed(bus, 1, 10);
    expect(Object.entries(demanded).filter(([, count]) => count === 0)).toEqual([]);
  });
});
