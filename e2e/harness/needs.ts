import { existsSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import which from 'which';
import { SHARED_DATA } from './paths.js';

/** The reason why a suite cannot run here, or false if it can. */
export type Lack = string | false | undefined;

/**
 * `describe` for a suite that needs something this machine may lack. It is skipped with the reason, or fails with it
 * under `.ci/run`, which installs everything.
 */
export function needs(...lacks: Lack[]) {
  const reason = lacks.filter(Boolean).join('; ');
  return (name: string, body: () => void) => {
    if (!reason) return describe(name, body);
    const optional = lacks.filter(Boolean).every((lack) => lack === sharedData());
    if (process.env.STILLSAFE_TEST_STRICT && !optional) {
      return test(name, () => {
        expect(reason).toBe('');
      });
    }
    process.stderr.write(`Skipped "${name}": ${reason}\n`);
    describe.skip(`${name} (${reason})`, body);
  };
}

export function program(name: string): Lack {
  return !which.sync(name, { nothrow: true }) && `${name} is not installed`;
}

export function cluster(): Lack {
  const found = process.env.STILLSAFE_TEST_POSTGRES && process.env.STILLSAFE_TEST_KAFKA;
  return !found && `no Postgres and Kafka (missing: ${process.env.STILLSAFE_TEST_MISSING ?? 'unknown'})`;
}

/** Real records that are kept beside the checkout and never in it. */
export function sharedData(): Lack {
  return !existsSync(SHARED_DATA) && 'there is no ../shared/data beside the checkout';
}
