import { describe, expect, test } from '@jest/globals';
import { Evidence } from '../../../../contracts/bundle.js';
import { canonicalJson, digestOf } from '../../../../infra/signing/digest.js';
import { NOW } from '../../evidence.fixture.js';
import { assess } from '../assess.js';
import { rulesetNumbered } from '../rulesets.js';
import { freeze, vectorsOf } from './vectors.fixture.js';

const RELEASED = [1, 2];

describe.each(RELEASED)('ruleset %i', (number) => {
  const ruleset = rulesetNumbered(number);
  if (process.env.FREEZE === String(number)) freeze(number, (evidence) => assess(ruleset, evidence));
  const vectors = vectorsOf(number);

  test('gives each verdict that it gave when it was released, and its schema keeps all of it', () => {
    const signing = { evidence_digest: digestOf(''), previous: null, issued_at: NOW };
    expect(vectors.length).toBeGreaterThan(500);
    for (const { evidence, verdict } of vectors) {
      const signed = ruleset.verdict.parse({ ...assess(ruleset, Evidence.parse(evidence)), ...signing });
      expect(JSON.parse(JSON.stringify(signed))).toEqual(Object.assign({}, verdict, signing));
    }
  });

  test("today's schema reads its evidence with nothing added or lost", () => {
    const altered = vectors.filter(
      ({ evidence }) => canonicalJson(Evidence.parse(evidence)) !== canonicalJson(evidence),
    );
    expect(altered).toEqual([]);
  });
});

test('a ruleset from the future asks for an upgrade', () => {
  expect(() => rulesetNumbered(99)).toThrow(/Ruleset 99 is newer/);
});
