import { lastName } from '../syntax/form.js';
import type { Call, Expr, Member } from '../syntax/form.js';

/** How a server reads a request's headers, and turns it away. */

export const SIGN_IN_HEADER = /^(?:authorization|(?:x-)?api-?key|x-.*(?:token|key|auth|secret).*)$/i;
const REQUEST = /req|^\w{1,2}$|ctx|scope/i;

export function optionsOf({ args, named }: Call): { key: string; value: Expr }[] {
  const records = [...args, named].filter((arg) => arg?.op === 'fields');
  return records.flatMap(({ fields }) =>
    fields.flatMap(({ key, value }) => (typeof key === 'string' ? [{ key, value }] : [])),
  );
}

export function sendsStatus(call: Call, status: RegExp): boolean {
  const given = [
    ...call.args,
    ...optionsOf(call).flatMap(({ key, value }) => (key.startsWith('status') ? [value] : [])),
  ];
  return given.some((arg) =>
    arg.op === 'text' && arg.type === 'number'
      ? status.test(arg.text)
      : status.test(lastName(arg).replace(/^HTTP_|_\D+$/g, '')),
  );
}

export function headerOf(read: Call | Member): string {
  if (read.op === 'member') return read.of.op === 'member' && REQUEST.test(lastName(read.of.of)) ? lastName(read) : '';
  const [name] = read.args;
  const isRead = read.callee.op === 'member' && /^(?:[gG]et|header)$/.test(lastName(read.callee));
  return isRead && name?.op === 'text' ? name.text : '';
}

/** An inverted check, which turns away the request that holds the key and lets in all others. */
export function refusesItsOwnKey(call: Call): boolean {
  const { guard } = call;
  if (guard?.expr.op !== 'test' || !sendsStatus(call, /^(?:401|StatusUnauthorized)$/)) return false;
  const { operator, parts } = guard.expr;
  const isHeader = (part: Expr): boolean =>
    (part.op === 'member' || part.op === 'call') && SIGN_IN_HEADER.test(headerOf(part));
  // A test for a missing header compares it with a constant.
  const isKey = (part: Expr): boolean => !isHeader(part) && part.op !== 'nothing' && part.op !== 'text';
  return operator === (guard.says === 'true' ? '==' : '!=') && parts.some(isHeader) && parts.some(isKey);
}
