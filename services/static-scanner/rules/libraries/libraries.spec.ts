import { describe, expect, it } from '@jest/globals';
import { blocking, partOf, scanParts } from '../../scan.fixture.js';
import type { Files } from '../../scan.fixture.js';
import { ABUSES } from './abuses.fixture.js';
import { FOOTHOLDS } from './footholds.fixture.js';
import { THEFTS } from './thefts.fixture.js';
import { TWINS } from './twins.fixture.js';

function rulesOn(files: Files) {
  const role = 'package.json' in files ? 'package' : 'setup.py' in files ? 'sdist' : 'wheel';
  const surface = role === 'package' ? 'npm' : 'pypi';
  const found = blocking(scanParts([partOf(files, role)], { surface, name: 'tidy-text', asLibrary: true }));
  return found.map((finding) => finding.replace(/^(?:critical|high) /, ''));
}

describe.each(Object.entries({ ...THEFTS, ...FOOTHOLDS, ...ABUSES }))(
  '%s is found in a library with',
  (rule, cases) => {
    it.each(Object.entries<Files>(cases))('%s', (_name, files) => {
      expect(rulesOn(files)).toContain(rule);
    });
  },
);

it.each(Object.entries(TWINS))('nothing is found in a library with %s', (_name, files) => {
  expect(rulesOn(files)).toEqual([]);
});
