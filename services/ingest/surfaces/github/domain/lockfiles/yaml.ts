import { parseSyml } from '@yarnpkg/parsers';
import { Failure } from '../../../../../../infra/failure.js';

/** The time to parse Yarn 1's syntax grows with the square of a run of spaces. */
const MAX_SPACES = 100;

/** YAML whose scalars all stay text, or Yarn 1's own syntax. It stops at the first mistake. */
export function parseLockYaml(text: string): Record<string, unknown> {
  if (text.includes(' '.repeat(MAX_SPACES + 1))) {
    throw new Failure('too_large', `it has a run of over ${MAX_SPACES} spaces`);
  }
  return parseSyml(text);
}
