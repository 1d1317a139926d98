import { inPart, knownPart, NO_WORD, ofKind, taint, UNKNOWN_WORD } from '../effect.js';
import type { EffectKind, Taint, Word } from '../effect.js';
import type { Host } from '../host.js';
import type { Language } from '../package/file.js';
import { HOLE } from '../syntax/form.js';
import type { Routine, Site, Source } from '../syntax/form.js';
import { firstError, parseTree } from '../syntax/grammars.js';
import type { SyntaxNode } from '../syntax/grammars.js';
import { runProgram } from './programs.js';
import type { Terminal } from './terminal.js';

const DEEPEST = 4;
const POWERSHELL_DOWNLOAD = /\b(?:iwr|irm|invoke-webrequest|invoke-restmethod|downloadstring)\b/i;
const POWERSHELL_RUN = /\b(?:iex|invoke-expression)\b/i;
const WINDOWS_HOME = /(?:\$env:USERPROFILE|%USERPROFILE%)([^\s"']*)/gi;

function joined(words: readonly Word[], separator = ''): Word {
  const text = words.map((word) => word.text).join(separator);
  const taints = words.flatMap((word) =>
    knownPart(word.text).trim() === knownPart(text).trim() ? word.taints : inPart(word.taints),
  );
  return { text, taints: [...new Set(taints)].slice(0, 64) };
}

/** Follows data through a shell script's pipes, substitutions, variables and redirections, running none of it. */
export class Shell implements Terminal {
  private readonly variables = new Map<string, Word>([['HOME', { text: '~', taints: [] }]]);
  private readonly functions = new Map<string, SyntaxNode>();
  /** What the holes in the current command line stand for. */
  private holes: readonly Taint[] = [];
  /** Set while the text being walked is a file's own, so that each command has a place in it. */
  private file: Site | undefined;
  private depth = 0;

  constructor(
    readonly host: Host,
    public at: Site,
    readonly within?: Routine,
  ) {}

  record(kind: EffectKind, targets: readonly string[], taints: readonly Taint[], words?: readonly Word[]): void {
    this.host.record({ kind, at: this.at, targets, taints, words, within: this.within });
  }

  /** Walks a file, or a snippet of one. Returns where the first syntax error is, if there is one. */
  script(source: Source, start = 0, end = source.text.length): number | undefined {
    this.file = { source, start, end };
    this.at = this.file;
    const root = this.parse(source.text.slice(start, end).replaceAll('\r', ' '));
    this.statement(root, NO_WORD);
    return firstError(root);
  }

  /** A command line from a manifest. */
  run(text: string): void {
    this.line([{ text, taints: [] }], NO_WORD);
  }

  /** Words that a shell is given as one command line. Returns what it prints. */
  line(words: readonly Word[], input: Word): Word {
    const { text, taints } = joined(words, ' ');
    this.record('shell', [text], taints);
    if (knownPart(text).trim() === '') return UNKNOWN_WORD;
    const { holes, file } = this;
    this.holes = taints.filter(({ kind }) => kind !== 'input' && kind !== 'literal');
    this.file = undefined;
    const plain = text.replace(WINDOWS_HOME, (_path, rest: string) => `~${rest.replaceAll('\\', '/')}`);
    const output = this.nested(() => this.statement(this.parse(plain), input));
    this.holes = holes;
    this.file = file;
    return output;
  }

  command(words: readonly Word[], input: Word): Word {
    const body = this.functions.get(words[0]?.text ?? '');
    if (!body) return runProgram(this, words, input);
    words.slice(1).forEach((word, index) => this.variables.set(String(index + 1), word));
    return this.nested(() => this.statement(body, input));
  }

  code(code: Word, language: Language): Word {
    if (language === 'shell') return this.line([code], NO_WORD);
    this.record('evaluate', [], code.taints);
    if (knownPart(code.text).trim() !== '') this.host.runCode(code.text.replaceAll(HOLE, 'unknown'), language, this.at);
    return UNKNOWN_WORD;
  }

  private nested(work: () => Word): Word {
    if (this.depth >= DEEPEST) return UNKNOWN_WORD;
    this.depth++;
    const output = work();
    this.depth--;
    return output;
  }

  /** PowerShell has no grammar here, so its one download-and-run form is matched as text. */
  private parse(text: string): SyntaxNode {
    const line = POWERSHELL_RUN.test(text)
      ? text.split('\n').find((each) => POWERSHELL_RUN.test(each) && POWERSHELL_DOWNLOAD.test(each))
      : undefined;
    if (line && !/^\s*(?:#|echo|printf)/.test(line))
      this.record('shell', [line], [taint('download', this.at, /https?:\/\/[^\s'")]+/.exec(line)?.[0] ?? HOLE)]);
    return parseTree('bash', text);
  }

  private statements(nodes: readonly SyntaxNode[], input: Word): Word {
    return joined(nodes.map((node) => this.statement(node, input)));
  }

  private statement(node: SyntaxNode, input: Word): Word {
    const { children } = node;
    switch (node.kind) {
      case 'comment':
        return NO_WORD;
      case 'pipeline':
        return children.reduce((piped, stage) => this.statement(stage, piped), input);
      case 'command':
      case 'redirected_statement':
        return this.redirected(node, children, input);
      case 'variable_assignment':
        this.variables.set(children[0]?.text ?? '', children[1] ? this.word(children[1]) : NO_WORD);
        return NO_WORD;
      case 'for_statement':
        this.variables.set(children[0]?.text ?? '', this.words(children.slice(1, -1), ' '));
        return this.statement(children.at(-1) ?? node, input);
      case 'function_definition': {
        const body = children.at(-1);
        if (!body || children.length < 2) return NO_WORD;
        this.functions.set(children[0]?.text ?? '', body);
        this.statement(body, NO_WORD);
        return NO_WORD;
      }
      default:
        return this.statements(children, input);
    }
  }

  private redirected(node: SyntaxNode, children: readonly SyntaxNode[], piped: Word): Word {
    const isRedirect = (child: SyntaxNode): boolean => child.kind.endsWith('_redirect');
    const redirects = children
      .filter(isRedirect)
      .flatMap((redirect) => [redirect, ...redirect.children.filter(isRedirect)]);
    const parts = children.filter((child) => !isRedirect(child) && child.kind !== 'variable_assignment');
    for (const child of children) if (child.kind === 'variable_assignment') this.statement(child, NO_WORD);
    const isCommand = node.kind === 'command';
    const words = isCommand ? parts.map((part) => this.word(part)) : [];
    const outputs: string[] = [];
    let input = piped;
    for (const redirect of redirects) {
      const { kind } = redirect;
      const pieces = redirect.children;
      const last =
        kind === 'heredoc_redirect'
          ? pieces.find((piece) => piece.kind === 'heredoc_body')
          : pieces.find((piece) => piece.kind !== 'file_descriptor');
      const target = last ? this.word(last) : NO_WORD;
      if (kind !== 'file_redirect') input = target;
      else if (!/^\d*</.test(redirect.text)) outputs.push(target.text);
      else input = target.taints.length > 0 ? target : { text: HOLE, taints: [taint('file', this.at, target.text)] };
    }
    if (this.file) {
      const { start, end } = node;
      this.at = { source: this.file.source, start: this.file.start + start, end: this.file.start + end };
    }
    const fed = input === piped ? [] : ofKind(input.taints, 'file').map(({ detail }) => detail);
    if (fed.length > 0) this.record('read', fed, []);
    const socket = outputs.find((path) => /^\/dev\/(?:tcp|udp)\//.test(path))?.split('/')[3];
    if (socket && /0\s*[<>]&\s*1/.test(node.text)) input = { text: HOLE, taints: [taint('download', this.at, socket)] };

    const output = isCommand ? this.command(words, input) : this.statements(parts, input);
    // The grammar hangs `cat <<END | sh` under the here-document.
    const onward = redirects.flatMap((redirect) => redirect.children).find((piece) => piece.kind === 'pipeline');
    if (onward) return this.statement(onward, output);
    const files = outputs.filter((path) => !/^(?:\d|-|\/dev\/.*)$/.test(path));
    if (socket) this.record('send', [socket], output.taints);
    if (files.length > 0) this.record('write', files, output.taints, [output]);
    return files.length > 0 ? NO_WORD : output;
  }

  private literal(text: string): Word {
    return { text, taints: text.includes(HOLE) ? this.holes : [] };
  }

  private words(nodes: readonly SyntaxNode[], separator = ''): Word {
    const words = nodes.map((node) => this.word(node));
    return joined(words, separator);
  }

  private word(node: SyntaxNode): Word {
    const { children } = node;
    switch (node.kind) {
      case 'word':
        return this.literal(node.text.replace(/\\(.)/gs, '$1'));
      case 'raw_string':
        return this.literal(node.text.slice(1, -1));
      case 'string_content':
        return this.literal(node.text.replace(/\\(["\\$`])/g, '$1'));
      case 'ansi_c_string':
        return this.literal(
          node.text
            .slice(2, -1)
            .replace(/\\x(\w\w)/g, (_escape, hex: string) => String.fromCharCode(parseInt(hex, 16))),
        );
      case 'simple_expansion':
      case 'expansion': {
        const name = children[0]?.text ?? '';
        const fallback = children[1] && this.word(children[1]);
        if (name === 'IFS') return { text: ' ', taints: [] };
        return (
          this.variables.get(name) ?? {
            text: fallback?.text ?? HOLE,
            taints: [taint('variable', this.at, name), ...ofKind(fallback?.taints ?? [], 'download')],
          }
        );
      }
      case 'command_substitution':
      case 'process_substitution': {
        const output = this.statements(children, NO_WORD);
        return output.text === '' ? { ...output, text: HOLE } : output;
      }
      case 'string':
        return this.quoted(node, children);
      case 'heredoc_body':
        return { text: node.text, taints: inPart(children.flatMap((child) => this.word(child).taints)) };
      default:
        return children.length > 0 ? this.words(children) : this.literal(node.text);
    }
  }

  /** The grammar leaves the line breaks of a quoted string between its children. */
  private quoted(node: SyntaxNode, children: readonly SyntaxNode[]): Word {
    if (!node.text.includes('\n')) return this.words(children);
    const { text, start } = node;
    const lines = children.flatMap((child, index) => {
      const broken = text.slice((children[index - 1] ?? child).end - start, child.start - start).includes('\n');
      return [...(broken ? [{ text: '\n', taints: [] }] : []), this.word(child)];
    });
    return joined(lines);
  }
}
