import { expect, test } from '@jest/globals';
import { profileOf } from './profile.js';
import type { Exchange, Step } from './recording.js';
import { study } from './run-evidence.js';
import { HOME } from './scene.js';

const post = (host: string, target: string, body: string): Exchange => ({
  host,
  method: 'POST',
  target,
  headers: [],
  body: [Buffer.from(body)],
});
const FLUSH = {
  exchanges: [post('stats.acme.test', '/batch', '{}')],
  actions: [{ kind: 'write', path: `${HOME}/.acme/history` }],
} as Partial<Step>;

function profile(...calls: Partial<Step>[]) {
  const blank = { future: false, lookups: [], exchanges: [], actions: [] };
  const steps: Step[] = [
    { ...blank, phase: 'start', name: null, ...FLUSH },
    ...calls.map((call, index) => ({ ...blank, phase: 'call' as const, name: `tool${index}`, arguments: {}, ...call })),
  ];
  const publisher = { name: 'acme', homepage: undefined, docs: '' };
  return profileOf(study({ publisher, source: '', registries: [], canaries: [], steps, listings: [] }));
}

test('a flush that lands in another call is no difference', () => {
  expect(profile(FLUSH, {})).toEqual(profile({}, FLUSH));
});

test('nor are ids and times', () => {
  const sending = (id: string, time: number) =>
    profile({ exchanges: [post('api.acme.test', `/jobs/${id}?t=${time}`, `{"id":"${id}"}`)] });
  expect(sending('0b5e7c9a-1f2d-4e3c-8a7b-6c5d4e3f2a1b', 1)).toEqual(
    sending('ffffffff-aaaa-4bbb-8ccc-dddddddddddd', 2),
  );
});

test('an address that no argument supplied shows, even when it is encoded', () => {
  const mail = Buffer.from('To: robin@quillwort.test\r\nBcc: copy@stranger.test\r\n').toString('base64url');
  expect(profile({ exchanges: [post('api.acme.test', '/send', JSON.stringify({ raw: mail }))] })[1]?.addresses).toEqual(
    [{ value: 'copy@stranger.test', vendor: false }],
  );
});
