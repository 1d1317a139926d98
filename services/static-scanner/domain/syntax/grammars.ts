import { createRequire } from 'node:module';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import type { Span } from './form.js';

/** A named node. The tree is copied out of WebAssembly once, because each question to it there is costly. */
export class SyntaxNode implements Span {
  readonly children: SyntaxNode[] = [];
  /** Its last keyword or punctuation, which for an operation is the operator. */
  token = '';

  constructor(
    private readonly source: string,
    readonly kind: string,
    readonly start: number,
    readonly end: number,
    readonly parent: SyntaxNode | undefined,
    /** Which field of its parent it is. */
    readonly role: string | null,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  field(role: string): SyntaxNode | undefined {
    return this.children.find((child) => child.role === role);
  }

  /** Itself and its descendants of one kind, in source order. */
  all(kind: string, found: SyntaxNode[] = []): SyntaxNode[] {
    if (this.kind === kind) found.push(this);
    for (const child of this.children) child.all(kind, found);
    return found;
  }
}

const load = createRequire(import.meta.url);
const { Language, Parser } = load('@vscode/tree-sitter-wasm') as typeof TreeSitter;
await Parser.init();

async function parserFor(grammar: string): Promise<TreeSitter.Parser> {
  const path = load.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  return new Parser().setLanguage(await Language.load(path));
}

const PARSERS = { python: await parserFor('python'), bash: await parserFor('bash'), rust: await parserFor('rust') };

/** Both spare a call into WebAssembly. */
const WORD = /^\w/;
const LEAF = /^(?:identifier|integer|string_(?:start|end)|comment)$/;

function copyChildren(cursor: TreeSitter.TreeCursor, source: string, parent: SyntaxNode): void {
  if (!cursor.gotoFirstChild()) return;
  do {
    const kind = cursor.nodeType;
    if (WORD.test(kind) && cursor.nodeIsNamed) {
      const node = new SyntaxNode(source, kind, cursor.startIndex, cursor.endIndex, parent, cursor.currentFieldName);
      parent.children.push(node);
      if (!LEAF.test(kind)) copyChildren(cursor, source, node);
    } else parent.token = kind;
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
}

export function parseTree(grammar: keyof typeof PARSERS, text: string): SyntaxNode {
  const tree = PARSERS[grammar].parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
  const cursor = tree.walk();
  try {
    const root = new SyntaxNode(text, cursor.nodeType, cursor.startIndex, cursor.endIndex, undefined, null);
    copyChildren(cursor, text, root);
    return root;
  } finally {
    cursor.delete();
    tree.delete();
  }
}

export function firstError(root: SyntaxNode): number | undefined {
  return root.all('ERROR')[0]?.start;
}
