import { expect, test } from '@jest/globals';
import { isBoilerplate, verify } from './verification.js';
import type { Trial } from './verification.js';

const answer = { ok: true, text: 'same', wellFormed: true };
const PERFECT: Trial = { smoke: 'passed', tests: 'passed', repeats: [answer, answer, answer], warnings: [] };
const setback = { cause: 'unknown', detail: 'It broke.' } as const;

test.each<[Partial<Trial>, number, string]>([
  [{}, 95, 'gold'],
  [{ tests: 'boilerplate' }, 88, 'verified'],
  [{ repeats: [answer, answer, { ...answer, ok: false }] }, 82, 'verified'],
  [{ warnings: Array(9).fill('Warning') }, 85, 'verified'],
  [{ smoke: 'needs_credentials', repeats: [] }, 57, 'partial'],
  [{ smoke: 'not_implemented', tests: 'none', repeats: [] }, 33, 'unverified'],
])('%j scores %i, %s', (change, score, tier) => {
  const verification = verify({ ...PERFECT, ...change });
  expect(verification).toMatchObject({ score, tier });
  expect(verification.advice.length > 0).toBe(score < 95);
});

test("only a package's own fault quarantines it", () => {
  expect(verify({ ...PERFECT, load: { ...setback, ownFault: true } }).quarantined).toBe(true);
  expect(verify({ ...PERFECT, load: { ...setback, ownFault: false } }).quarantined).toBe(false);
});

test('tests that assert nothing about the package are boilerplate', () => {
  expect(isBoilerplate('def test_it():\n    assert True')).toBe(true);
  expect(isBoilerplate('assert.equal(add(1, 2), 3);')).toBe(false);
});
