import assert from 'node:assert/strict';
import type { ParkedEvent } from '../../contracts/http/operations.js';
import { eventually } from '../harness/eventually.js';
import type { Backend } from './backend.js';
import { DRIFTS } from './plots.js';
import type { Character, Story } from './story.js';

export const POISONED: Character = { name: 'poisoned', plot: DRIFTS };

/** From now on, scoring fails on any event that would give the tool its last verdict. */
export async function poison(backend: Backend) {
  await backend.query(`alter table events add constraint poison
    check (not (type = 'verdict.issued' and stream = 'npm:${POISONED.name}' and data::text like '%"1.0.2"%')) not valid`);
}

/** Does what an operator would: finds the event parked, removes the cause and redrives it. */
export async function cure(backend: Backend, story: Story) {
  await eventually(async () => {
    // The 45 seconds of back-off are skipped, but none of the attempts.
    const rows = await backend.query(`update work set run_at = now() where error like '%poison%' returning parked`);
    return rows.some(({ parked }) => parked);
  });
  const { items: parked }: { items: ParkedEvent[] } = await eventually(() => story.command('parked'));
  assert.deepEqual(
    [...new Set(parked.map(({ consumer, stream }) => `${consumer} ${stream}`))],
    [`scoring npm:${POISONED.name}`],
  );
  await backend.query('alter table events drop constraint poison');
  assert((await story.command('parked', 'redrive')).redriven >= parked.length);
}
