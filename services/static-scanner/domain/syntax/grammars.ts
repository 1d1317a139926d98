import { createRequire } from 'node:module';
import type * as AstGrep from '@ast-grep/napi';
import type { Span } from './form.js';

export type SyntaxNode = AstGrep.SgNode;

const GRAMMARS = ['python', 'bash', 'rust'] as const;
const load = createRequire(import.meta.url);
let astGrep: typeof AstGrep | undefined;

/** Loaded on first use: most packages hold JavaScript alone. */
export function parseTree(grammar: (typeof GRAMMARS)[number], text: string): SyntaxNode {
  if (!astGrep) {
    astGrep = load('@ast-grep/napi') as typeof AstGrep;
    const grammars = GRAMMARS.map((name) => [name, load(`@ast-grep/lang-${name}`) as unknown]);
    astGrep.registerDynamicLanguage(Object.fromEntries(grammars) as AstGrep.DynamicLangRegistrations);
  }
  return astGrep.parse(grammar, text).root();
}

/** Kept on the node, since each question to it crosses into native code. */
export function kindOf(node: (SyntaxNode & { knownKind?: string }) | null | undefined): string {
  return node ? (node.knownKind ??= String(node.kind())) : '';
}

export function spanOf(node: SyntaxNode): Span {
  const { start, end } = node.range();
  return { start: start.index, end: end.index };
}

export function firstError(root: SyntaxNode): number | undefined {
  return root.find({ rule: { kind: 'ERROR' } })?.range().start.index;
}
