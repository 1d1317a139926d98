import { QueryFailedError } from 'typeorm';
import { z } from 'zod';
import { messageOf } from '../failure.js';

/** The database cannot serve for now, whatever is asked of it. The work is not at fault, and may simply be repeated. */
export class StoreUnavailable extends Error {}

const DISK_FULL = '53100';
/** SQLSTATEs for a broken connection, too many of them and a restart, and the system's codes for a socket. */
const AWAY_CODES = /^(08[0-9]{3}|53300|57P0[1-3]|E(CONN\w+|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN))$/;
/** pg and TypeORM give these no code. */
const AWAY_MESSAGES = /^(Connection terminated|timeout exceeded when trying to connect|Query runner already released)/;

const Coded = z.object({ code: z.string() });

/** Throws a driver's error as a `StoreUnavailable` where it is one, and otherwise as it is. */
export function explain(error: unknown): never {
  if (error instanceof QueryFailedError && error.driverError instanceof StoreUnavailable) throw error.driverError;
  const code = Coded.safeParse(error).data?.code ?? '';
  const message = messageOf(error);
  if (code === DISK_FULL) throw new StoreUnavailable("The database's disk is full. Work resumes once it has room.");
  if (!AWAY_CODES.test(code) && !AWAY_MESSAGES.test(message)) throw error;
  throw new StoreUnavailable(`The database does not answer (${code || message}).`);
}
