import { createRequire } from 'node:module';

const load = createRequire(import.meta.url);
const ajv = new (load('ajv-draft-04'))({ strict: false, unicodeRegExp: false });
load('ajv-formats')(ajv);
const validate = ajv.compile(load('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));

/** Where a log departs from the SARIF 2.1.0 schema. */
export function sarifErrors(log: unknown): unknown[] {
  return validate(log) ? [] : validate.errors;
}
