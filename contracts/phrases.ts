import type { Decision } from './verdict.js';

/** Apart from the schemas, so that a web page can use these without loading zod. */
export const PHRASES: Readonly<Record<Decision, string>> = {
  safe: 'Safe to connect',
  review: 'Review before you connect',
  do_not_connect: 'Do not connect',
};
