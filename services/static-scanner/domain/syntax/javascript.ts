import { parseSync, rawTransferSupported } from 'oxc-parser';
import type { ParseResult, ParserOptions } from 'oxc-parser';
import { Builder } from './builder.js';
import type { Unit } from './form.js';
import { JavaScriptStatements } from './javascript-statements.js';

const PIECE_LENGTH = 1 << 17;
const DECLARATION = /\n(?:function|class|const|let|var) /g;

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

function parse(text: string, reading: ParserOptions | undefined): ParseResult {
  const options = { sourceType: 'unambiguous', preserveParens: false, rawTransfer: rawTransferSupported() } as const;
  return parseSync('source', text, { ...options, ...reading });
}

export function parseJavaScript(path: string, text: string): ParseResult {
  const [usual, ...others] = readingsOf(path);
  const first = parse(text, usual);
  if (first.errors.length === 0) return first;
  for (const reading of others) {
    const result = parse(text, reading);
    if (result.errors.length === 0) return result;
  }
  return first;
}

/**
 * A bundle's tree is many times its size, so it is parsed a run of declarations at a time, and each run's tree dies
 * young. A cut inside a block, string or comment leaves a syntax error, and a later one is tried.
 */
function* piecesOf(path: string, text: string): Generator<{ offset: number; text: string; parsed: ParseResult }> {
  let offset = 0;
  for (let length = PIECE_LENGTH; ;) {
    DECLARATION.lastIndex = offset + length;
    const end = DECLARATION.exec(text)?.index;
    if (end === undefined) break;
    const piece = text.slice(offset, end);
    const parsed = parse(piece, readingsOf(path)[0]);
    if (parsed.errors.length > 0) length = piece.length * 2;
    else {
      yield { offset, text: piece, parsed };
      [offset, length] = [end, PIECE_LENGTH];
    }
  }
  yield { offset, text: text.slice(offset), parsed: parseJavaScript(path, text.slice(offset)) };
}

function hasHtmlComment(text: string, parsed: ParseResult): boolean {
  return text.includes('<!--') && parsed.comments.some(({ start }) => text[start] === '<');
}

/** Fills the unit with as much as could be parsed. Returns where the first syntax error is, if there is one. */
export function lowerJavaScript(unit: Unit): number | undefined {
  const path = unit.embeddedAt ? '' : unit.path;
  const build = new Builder(unit);
  const lowering = new JavaScriptStatements(build);
  let error: number | undefined;
  let needsWholeModule = false;
  const asModule = (text: string): ParseResult => parse(text, { ...readingsOf(path)[0], sourceType: 'module' });
  for (const { offset, text, parsed } of piecesOf(path, unit.text)) {
    build.offset = offset;
    lowering.namesAwait = false;
    lowering.program(parsed.program);
    error = parsed.errors[0] && offset + (parsed.errors[0].labels[0]?.start ?? 0);
    // What a script takes for a comment or a division, a module may run. Which it is depends on how the file is loaded.
    if (!lowering.namesAwait && !hasHtmlComment(text, parsed)) continue;
    const { program, errors } = asModule(text);
    if (errors.length > 0 && text !== unit.text) needsWholeModule = true;
    else lowering.program(program);
  }
  build.offset = 0;
  if (needsWholeModule) lowering.program(asModule(unit.text).program);
  build.finish();
  return error;
}
