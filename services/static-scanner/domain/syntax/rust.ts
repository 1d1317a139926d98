import { posix } from 'node:path';
import { NO_WORD, taint } from '../effect.js';
import type { Taint, Word } from '../effect.js';
import type { Host } from '../host.js';
import { Shell } from '../shell/shell.js';
import { HOLE } from './form.js';
import type { Site, Source } from './form.js';
import { kindOf, parseTree, spanOf } from './grammars.js';
import type { SyntaxNode } from './grammars.js';

const CLIENT = /\b(?:TcpStream|UdpSocket|reqwest|ureq|curl|minreq|attohttpc|isahc|hyper|http_req|surf)::/;
const WORTH_PARSING =
  /\b(?:Command|mod|include|TcpStream|UdpSocket|reqwest|ureq|curl|minreq|attohttpc|isahc|hyper|http_req|surf)\b/;
const DECODER = /\b(?:base64|hex|STANDARD\w*|BASE64\w*)(?:::|\.)\w*decode/;
const STRING = /"((?:[^"\\]|\\.)*)"/gs;
const DEEPEST = 6;

function importsOf(node: SyntaxNode, prefix: string): [name: string, path: string][] {
  const [first, second] = node.namedChildren();
  const kind = kindOf(node);
  if (kind === 'use_as_clause') return [[second?.text() ?? '', prefix + first?.text()]];
  if (kind === 'scoped_use_list') return second ? importsOf(second, `${prefix}${first?.text()}::`) : [];
  if (kind === 'use_list' || kind === 'use_declaration')
    return node.namedChildren().flatMap((child) => importsOf(child, prefix));
  return [[node.text().split('::').at(-1) ?? '', prefix + node.text()]];
}

/** Matches the few shapes that matter in Rust: starting a program, opening a connection, and declaring a module. */
class RustFile {
  private readonly imports: Map<string, string>;
  private readonly bindings = new Map<string, SyntaxNode>();

  constructor(
    private readonly source: Source,
    private readonly root: SyntaxNode,
    private readonly host: Host,
  ) {
    this.imports = new Map(this.all('use_declaration').flatMap((node) => importsOf(node, '')));
    for (const node of ['let_declaration', 'const_item', 'static_item'].flatMap((kind) => this.all(kind))) {
      const value = node.field('value');
      if (value)
        this.bindings.set(
          (node.field('pattern') ?? node.field('name'))?.text().replace(/^(?:Ok|Some)\((?:mut )?|\)$/g, '') ?? '',
          value,
        );
    }
  }

  walk(): void {
    for (const call of this.all('call_expression')) {
      const callee = call.field('function');
      if (!callee || kindOf(callee) === 'field_expression') continue;
      const path = callee.text().replace(/^\w+/, (head) => this.imports.get(head) ?? head);
      if (/\bCommand::new$/.test(path)) this.command(call);
      else if (CLIENT.test(path)) this.connection(call);
    }
    const folder = /(?:^|\/)(?:lib|main|mod|build)\.rs$/.test(this.source.path)
      ? '.'
      : posix.basename(this.source.path, '.rs');
    const declared = this.all('mod_item').flatMap((node) =>
      node.field('body') ? [] : (node.field('name')?.text() ?? []),
    );
    const included = [...this.source.text.matchAll(/(?:include!\(|#\[path\s*=)\s*"([^"]+)"/g)].map(
      ([, path = '']) => path,
    );
    for (const path of [
      ...included,
      ...declared.flatMap((name) => [`${name}.rs`, `${folder}/${name}.rs`, `${folder}/${name}/mod.rs`]),
    ]) {
      this.host.runFile(`./${path}`, 'rust', this.siteOf(this.root));
    }
  }

  private all(kind: string): SyntaxNode[] {
    return this.root.findAll({ rule: { kind } });
  }

  private siteOf(node: SyntaxNode): Site {
    return { source: this.source, ...spanOf(node) };
  }

  /** The call and each method called on its result, in a chain or through the variable that holds it. */
  private uses(call: SyntaxNode): SyntaxNode[] {
    const chain = [call];
    let outer = call.parent();
    for (; outer && /^(?:field|call|try|await)_expression$/.test(kindOf(outer)); outer = outer.parent()) {
      if (kindOf(outer) === 'call_expression') chain.push(outer);
    }
    const name = /^let_(?:declaration|condition)$/.test(kindOf(outer))
      ? /(\w+)\)?$/.exec(outer?.field('pattern')?.text() ?? '')?.[1]
      : undefined;
    const block = call.ancestors().find((node) => kindOf(node) === 'function_item');
    const later = name && block ? block.findAll({ rule: { kind: 'call_expression', regex: `^${name}\\s*\\.` } }) : [];
    return [...chain, ...later.sort((a, b) => spanOf(a).end - spanOf(b).end)];
  }

  private argumentsOf(call: SyntaxNode): SyntaxNode[] {
    const written = call.field('arguments')?.namedChildren() ?? [];
    return written.flatMap((node) =>
      /^&?\[/.test(node.text()) ? (node.find({ rule: { kind: 'array_expression' } })?.namedChildren() ?? []) : [node],
    );
  }

  private command(call: SyntaxNode): void {
    const given = this.uses(call).filter(
      (use) => use === call || /^args?$/.test(use.field('function')?.field('field')?.text() ?? ''),
    );
    const words = given.flatMap((use) => this.argumentsOf(use)).map((node) => this.word(node, 0));
    new Shell(this.host, this.siteOf(call)).command(words, NO_WORD);
  }

  private connection(call: SyntaxNode): void {
    const words = this.uses(call)
      .flatMap((use) => this.argumentsOf(use))
      .map((node) => this.word(node, 0));
    const address = words.find(({ text }) => /^\w+:\/\/|^[\w.-]+:\d+$/.test(text))?.text ?? HOLE;
    this.host.record({
      kind: 'send',
      at: this.siteOf(call),
      targets: [address],
      taints: words.flatMap(({ taints }) => taints),
    });
  }

  private word(node: SyntaxNode, depth: number): Word {
    const written = node.text().replace(/^&/, '');
    const at = this.siteOf(node);
    const strings = [...written.matchAll(STRING)].map(([, content = '']) => content);
    const names =
      depth < DEEPEST
        ? [...new Set(written.replace(STRING, (text) => text.match(/\{\w+/g)?.join(' ') ?? '').match(/\w+/g))]
        : [];
    const bound = names
      .slice(0, 8)
      .flatMap((name) => this.bindings.get(name) ?? [])
      .map((value) => this.word(value, depth + 2));
    const [only] = bound;
    if (only && /^\w+$/.test(written)) return only;

    const texts = [...strings, ...bound.map(({ text }) => text)];
    const taints: Taint[] = bound.flatMap((word) => word.taints);
    if (/\bvars(?:_os)?\(\)/.test(written)) taints.push(taint('environment', at));
    if (/\bvar(?:_os)?\(/.test(written)) taints.push(taint('variable', at, strings[0]));
    if (/\b(?:read_to_string|fs::read|File::open)\(/.test(written))
      taints.push(...texts.map((path) => taint('file', at, path)));
    if (DECODER.test(written)) return { text: HOLE, taints: [taint('payload', at)] };
    if (CLIENT.test(written)) return { text: HOLE, taints: [taint('download', at, strings[0] ?? HOLE)] };
    return { text: strings[0]?.replace(/\{\w*\}/g, HOLE) ?? HOLE, taints };
  }
}

export function walkRust(source: Source, host: Host): void {
  if (WORTH_PARSING.test(source.text)) new RustFile(source, parseTree('rust', source.text), host).walk();
}
