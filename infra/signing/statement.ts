import { compactVerify, createLocalJWKSet, errors } from 'jose';
import { STATEMENTS } from '../../contracts/http/proofs.js';
import type { KeySet, StatementKind } from '../../contracts/http/proofs.js';
import { Failure, messageOf } from '../failure.js';

/** The payload of a statement of this kind that one of these keys signed. Throws a `Failure` for anything else. */
export async function openStatement(kind: StatementKind, jws: string, keys: KeySet): Promise<unknown> {
  const { payload, protectedHeader } = await compactVerify(jws, createLocalJWKSet(keys), {
    algorithms: ['EdDSA'],
  }).catch((error: unknown) => {
    const cause = error instanceof errors.JWKSNoMatchingKey ? 'its key is not in the key set' : messageOf(error);
    throw new Failure('integrity', `The ${kind}'s signature does not verify: ${cause}.`);
  });
  if (protectedHeader.typ !== STATEMENTS[kind]) throw new Failure('integrity', `What is signed is not a ${kind}.`);
  return JSON.parse(new TextDecoder().decode(payload));
}
