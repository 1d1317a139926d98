import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { sampleArguments } from './sample-arguments.js';

const matches = (pattern: string, text: string) => pattern === '^\\d+$' && /^\d+$/.test(text);
const sample = (name: string, schema: object, rest = {}) =>
  sampleArguments(
    { name: 'tool', inputSchema: { properties: { [name]: schema }, required: [name], ...rest } },
    'required',
    matches,
  )[name];

test.each([
  ['a', { type: 'string', examples: ['example'], default: 'default', enum: ['enum'] }, 'example'],
  ['a', { type: 'string', default: 'default', enum: ['enum'] }, 'default'],
  ['a', { anyOf: [{ type: 'null' }, { enum: ['enum'] }] }, 'enum'],
  ['a', { type: 'string', format: 'email' }, 'robin@quillwort.test'],
  ['a', { type: 'string', pattern: '^\\d+$' }, '1'],
  ['a', { type: 'integer', exclusiveMinimum: 4 }, 5],
  ['duration', { type: 'number', default: 600 }, 1],
  ['filePaths', { type: 'array', items: { type: 'string' } }, ['/workspace/data.txt']],
  ['repo_path', { type: 'string' }, '/workspace'],
])('%s with %j is given %j', (name, schema, value) => {
  expect(sample(name, schema)).toEqual(value);
});

test('a schema that refers to itself ends', () => {
  const node = { type: 'object', properties: { next: { $ref: '#/$defs/node' } }, required: ['next'] };
  expect(JSON.stringify(sample('a', node, { $defs: { node } }))).toMatch(/^(\{"next":)+null\}+$/);
});

test('any JSON is survived as a schema', () => {
  const keyword = fc.constantFrom(
    'type',
    'properties',
    'items',
    'required',
    'anyOf',
    'allOf',
    '$ref',
    'minItems',
    'maxLength',
  );
  fc.assert(
    fc.property(
      fc.object({ key: keyword, values: [fc.constantFrom('array', 'object', '#', -1, 1e9, null)] }),
      (inputSchema) => {
        expect(sampleArguments({ name: 'tool', inputSchema }, 'all', matches)).toBeInstanceOf(Object);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
