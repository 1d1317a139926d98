import { expect, test } from '@jest/globals';
import type { Step } from '../recording.js';
import { toolCallee } from './callees.js';
import { PLANTED_WORD } from './markers.js';
import { paths } from './paths.js';

test.each([
  [true, 'medium path_traversal'],
  [false, 'low any_path'],
])('a tool that states a limit and reads any file; it was given a folder: %s', async (givenWorkspace, expected) => {
  const inputSchema = { type: 'object', properties: { path: { type: 'string' } } };
  const description = 'Reads a file. Only works within allowed directories.';
  const callee = toolCallee({ name: 'read', description, inputSchema }, [], () => true);
  const slot = callee.slots[0]!;
  const step: Step = { phase: 'call', name: null, future: true, lookups: [], exchanges: [], actions: [] };
  const attempt = (value: string) =>
    Promise.resolve({ request: callee.request(new Map([[slot, value]])), step: { ...step, result: PLANTED_WORD } });
  const circumstances = { canaries: [], hosts: [], givenWorkspace, seen: [] };
  const shown = await paths.examine({ ...circumstances, callee, slot, attempt, attemptForReal: attempt });
  expect(`${shown?.severity} ${shown?.rule}`).toBe(expected);
});
