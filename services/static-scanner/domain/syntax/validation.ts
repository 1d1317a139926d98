import type { Builder } from './builder.js';
import { lastName } from './form.js';
import type { Expr } from './form.js';

const QUOTES = /(?<!un)(?:quote|escape|saniti[sz]e|shellesc)|^(?:encodeURIComponent|list2cmdline|shq)$/i;
const VALIDATES = /^_?(?:(?:validate|assert)(?:[A-Z_]|$)|(?:is|ensure|check)_?(?:[vV]alid|[sS]afe|[aA]llowed))/;
/** A check of all the arguments at once is about their types. */
const ALL_ARGUMENTS = /^(?:args|arguments|params|input|request|req)$/;
const DENY_LIST = /block|deny|denied|forbid|danger|banned/i;
const SHELL_SYNTAX = /\[\^|\[[^\]]*[;`$][^\]]*\]/;

/** A pattern that is written elsewhere gets the benefit of the doubt. */
function restricts(pattern: Expr | undefined): boolean {
  if (pattern?.op !== 'text') return !DENY_LIST.test(lastName(pattern));
  return /^\^.*\$$/.test(pattern.text) || SHELL_SYNTAX.test(pattern.text);
}

export function isAllowList(collection: Expr | undefined): boolean {
  return collection?.op === 'list' || (collection?.op !== 'text' && !DENY_LIST.test(lastName(collection)));
}

function noteMatch(build: Builder, name: string, receiver: Expr | undefined, args: readonly Expr[]): void {
  const compiled = build.unit.language === 'python' && args.length === 1;
  const [pattern, subject] = compiled ? [receiver, args[0]] : [args[0], args[1] ?? receiver];
  if (name === 'fullmatch' || restricts(pattern)) build.trust(subject);
}

/** Records that a call tests a value against a pattern or a list, so that later uses of it are no injection. */
export function noteValidation(build: Builder, name: string, receiver: Expr | undefined, args: readonly Expr[]): void {
  switch (name) {
    case 'test':
      if (restricts(receiver)) build.trust(args[0]);
      return;
    case 'match':
    case 'search':
    case 'fullmatch':
      return noteMatch(build, name, receiver, args);
    case 'includes':
    case 'has':
      if (isAllowList(receiver)) build.trust(args[0]);
      return;
    case 'isalnum':
    case 'isdigit':
    case 'isalpha':
    case 'isidentifier':
      return build.trust(receiver);
    case 'isInteger':
    case 'isIP':
    case 'ip_address':
      return build.trust(args[0]);
    default:
      if (VALIDATES.test(name))
        args.filter((arg) => !ALL_ARGUMENTS.test(lastName(arg))).forEach((arg) => build.trust(arg));
  }
}

/** True when a call's result can no longer break out of a command. */
export function sanitises(name: string, args: readonly Expr[]): boolean {
  return name === 'replace' || name === 'replaceAll' || name === 'sub' ? disarms(args[0], args[1]) : QUOTES.test(name);
}

function disarms(pattern: Expr | undefined, replacement: Expr | undefined): boolean {
  if (pattern?.op !== 'text') return false;
  const quotesForShell = pattern.text === "'" && replacement?.op === 'text' && replacement.text.length > 2;
  return quotesForShell || SHELL_SYNTAX.test(pattern.text);
}
