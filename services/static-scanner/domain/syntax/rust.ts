import { posix } from 'node:path';
import { NO_WORD, taint } from '../effect.js';
import type { Taint, Word } from '../effect.js';
import type { Host } from '../host.js';
import { Shell } from '../shell/shell.js';
import { HOLE } from './form.js';
import type { Site, Source } from './form.js';
import { parseTree } from './grammars.js';
import type { SyntaxNode } from './grammars.js';

const CLIENT = /\b(?:TcpStream|UdpSocket|reqwest|ureq|curl|minreq|attohttpc|isahc|hyper|http_req|surf)::/;
const WORTH_PARSING =
  /\b(?:Command|fs|mod|include|TcpStream|UdpSocket|reqwest|ureq|curl|minreq|attohttpc|isahc|hyper|http_req|surf)\b/;
const DECODER = /\b(?:base64|hex|STANDARD\w*|BASE64\w*)(?:::|\.)\w*decode/;
const WRITES = /\bfs::write$|\bFile::create$|\bOpenOptions::new$/;
const STRING = /"((?:[^"\\]|\\.)*)"/gs;
const DEEPEST = 6;

function importsOf(node: SyntaxNode, prefix: string): [name: string, path: string][] {
  const [first, second] = node.children;
  const { kind } = node;
  if (kind === 'use_as_clause') return [[second?.text ?? '', prefix + first?.text]];
  if (kind === 'scoped_use_list') return second ? importsOf(second, `${prefix}${first?.text}::`) : [];
  if (kind === 'use_list' || kind === 'use_declaration')
    return node.children.flatMap((child) => importsOf(child, prefix));
  return [[node.text.split('::').at(-1) ?? '', prefix + node.text]];
}

function methodOf(call: SyntaxNode): string | undefined {
  return call.field('function')?.field('field')?.text;
}

/** Matches the few shapes that matter in Rust: starting a program, opening a connection, writing a file, declaring a module. */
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
          (node.field('pattern') ?? node.field('name'))?.text.replace(/^(?:Ok|Some)\((?:mut )?|\)$/g, '') ?? '',
          value,
        );
    }
  }

  walk(): void {
    for (const call of this.all('call_expression')) {
      const callee = call.field('function');
      if (!callee || callee.kind === 'field_expression') continue;
      const path = callee.text.replace(/^\w+/, (head) => this.imports.get(head) ?? head);
      if (/\bCommand::new$/.test(path)) this.command(call);
      else if (CLIENT.test(path)) this.connection(call);
      else if (WRITES.test(path)) this.write(call);
    }
    const folder = /(?:^|\/)(?:lib|main|mod|build)\.rs$/.test(this.source.path)
      ? '.'
      : posix.basename(this.source.path, '.rs');
    const declared = this.all('mod_item').flatMap((node) =>
      node.field('body') ? [] : (node.field('name')?.text ?? []),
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
    return this.root.all(kind);
  }

  private siteOf(node: SyntaxNode): Site {
    return { source: this.source, start: node.start, end: node.end };
  }

  /** The call and each method called on its result, in a chain or through the variable that holds it. */
  private uses(call: SyntaxNode): SyntaxNode[] {
    const chain = [call];
    let outer = call.parent;
    for (; outer && /^(?:field|call|try|await)_expression$/.test(outer?.kind); outer = outer.parent) {
      if (outer?.kind === 'call_expression') chain.push(outer);
    }
    const name = /^let_(?:declaration|condition)$/.test(outer?.kind ?? '')
      ? /(\w+)\)?$/.exec(outer?.field('pattern')?.text ?? '')?.[1]
      : undefined;
    while (outer && outer.kind !== 'function_item') outer = outer.parent;
    const onName = new RegExp(`^${name}\\s*\\.`);
    const later = name && outer ? outer.all('call_expression').filter(({ text }) => onName.test(text)) : [];
    return [...chain, ...later.sort((a, b) => a.end - b.end)];
  }

  private argumentsOf(call: SyntaxNode): SyntaxNode[] {
    const written = call.field('arguments')?.children ?? [];
    return written.flatMap((node) =>
      /^&?\[/.test(node.text) ? (node.all('array_expression')[0]?.children ?? []) : [node],
    );
  }

  private command(call: SyntaxNode): void {
    const given = this.uses(call).filter((use) => use === call || /^args?$/.test(methodOf(use) ?? ''));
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

  private write(call: SyntaxNode): void {
    const uses = this.uses(call);
    const opening = uses.find((use) => methodOf(use) === 'open');
    if (opening && !uses.some((use) => /^(?:write|append)$/.test(methodOf(use) ?? ''))) return;
    const [path] = this.argumentsOf(opening ?? call);
    if (!path) return;
    const taints = uses
      .flatMap((use) => this.argumentsOf(use))
      .flatMap((node) => (node === path ? [] : this.word(node, 0).taints));
    this.host.record({ kind: 'write', at: this.siteOf(call), targets: [this.word(path, 0).text], taints });
  }

  private word(node: SyntaxNode, depth: number): Word {
    const written = node.text.replace(/^&/, '').replace(/^\w+(?=[(:])/, (head) => this.imports.get(head) ?? head);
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
    const text = written.includes('.join(') ? [HOLE, ...strings].join('/') : strings[0];
    return { text: text?.replace(/\{\w*\}/g, HOLE) ?? HOLE, taints };
  }
}

export function walkRust(source: Source, host: Host): void {
  if (WORTH_PARSING.test(source.text)) new RustFile(source, parseTree('rust', source.text), host).walk();
}
