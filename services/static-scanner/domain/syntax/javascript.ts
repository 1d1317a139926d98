import { parseSync, rawTransferSupported } from 'oxc-parser';
import type { ParseResult, ParserOptions } from 'oxc-parser';
import { Builder } from './builder.js';
import type { Unit } from './form.js';
import { JavaScriptStatements } from './javascript-statements.js';

/** Published `.js` files hold modules, CommonJS, JSX and now and then TypeScript, so each reading is tried in turn. */
function readingsOf(path: string): ParserOptions[] {
  if (/\.d\.[cm]?ts$/.test(path)) return [{ lang: 'dts' }, { lang: 'ts' }];
  if (/\.[cm]?tsx?$/.test(path))
    return [{ lang: path.endsWith('x') ? 'tsx' : 'ts' }, { lang: 'ts', sourceType: 'commonjs' }];
  return [
    { lang: 'jsx' },
    { lang: 'jsx', sourceType: 'commonjs' },
    { lang: 'jsx', sourceType: 'module' },
    { lang: 'ts' },
  ];
}

export function parseJavaScript(path: string, text: string): ParseResult {
  const options = { sourceType: 'unambiguous', preserveParens: false, rawTransfer: rawTransferSupported() } as const;
  const [usual, ...others] = readingsOf(path);
  const first = parseSync('source', text, { ...options, ...usual });
  if (first.errors.length === 0) return first;
  for (const reading of others) {
    const result = parseSync('source', text, { ...options, ...reading });
    if (result.errors.length === 0) return result;
  }
  return first;
}

/** Fills the unit with as much as could be parsed. Returns where the first syntax error is, if there is one. */
export function lowerJavaScript(unit: Unit): number | undefined {
  const { program, errors } = parseJavaScript(unit.embeddedAt ? '' : unit.path, unit.text);
  const build = new Builder(unit);
  new JavaScriptStatements(build).program(program);
  build.finish();
  return errors[0] && (errors[0].labels[0]?.start ?? 0);
}
