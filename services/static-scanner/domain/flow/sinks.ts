import { knownPart, NO_WORD, ofKind, taint } from '../effect.js';
import type { EffectKind, Taint, Word } from '../effect.js';
import type { Host } from '../host.js';
import { Shell } from '../shell/shell.js';
import { isSinkAnywhere, sinkOf } from '../sinks/index.js';
import { operandsOf } from '../sinks/sink.js';
import type { Deed, OperandName, Sink } from '../sinks/sink.js';
import { HOLE, list, ROOT, siteOf } from '../syntax/form.js';
import type { Call, Expr } from '../syntax/form.js';
import { loadsModules } from './api-names.js';
import { OPENS } from './apis.js';
import { Destinations } from './destinations.js';
import { decoded } from './folds.js';
import { contextsOf } from './frames.js';
import type { OutsideCall } from './linker.js';
import type { Resolver } from './resolver.js';
import { Taints } from './taints.js';
import { LONGEST } from './texts.js';
import type { Outside } from './taints.js';
import { apiOf } from './values.js';
import type { Context, Result, Value } from './values.js';

const STEPS = 6000;
/** For a sink's other callers, once one has used up its steps: they mostly lead into the same tangle. */
const FEWER_STEPS = 1000;
const CONTEXT_DEPTH = 3;
/** A longer string may have been cut short. */
const LONGEST_INLINED = LONGEST - 100;
const MOST_COMMANDS = 6;
/** How browsers and Deno name a dependency. Node does not load it. */
const PINNED_RELEASE = /\w@v?\d+\.\d+/;
const SOCKET = /^(?:socket|net|tls)\./;
const LEAVE_NO_EFFECT: readonly Deed[] = ['use path', 'browse', 'sign in', 'query', 'wrap'];
/** Only their paths are worked out. */
const TAKE_NO_DATA: readonly Deed[] = ['read', 'remove'];
const SILENT: Host = {
  record: () => undefined,
  runFile: () => undefined,
  runCode: () => undefined,
  runOther: () => undefined,
  runOtherCode: () => undefined,
  runScript: () => undefined,
};

export function isSink(api: string): boolean {
  return loadsModules(api) || api === 'os.dup2' || isSinkAnywhere(api);
}

function opensForWriting(api: string, { args, named, within, start, end }: Call): boolean {
  if (api === 'os.open') return /O_(?:WRONLY|RDWR)/.test(within.unit.text.slice(start, end));
  const mode = args[1] ?? named?.fields.find(({ key }) => key === 'mode')?.value;
  return api === 'fs.createWriteStream' || (OPENS.test(api) && mode?.op === 'text' && /^[wax]/.test(mode.text));
}

function isList(value: Value): boolean {
  return value.is === 'literal' && value.expr.op === 'list';
}

/** Turns the calls that leave the process into effects, each with what flows into it. */
export class Sinks implements Outside {
  readonly taints: Taints;
  private readonly destinations: Destinations;
  /** Where the call that is being examined sends to. */
  private readonly addresses: string[] = [];

  constructor(
    private readonly resolver: Resolver,
    private readonly host: Host,
  ) {
    this.taints = new Taints(resolver, this);
    this.destinations = new Destinations(resolver);
  }

  examine({ call, api }: OutsideCall): void {
    const [first] = call.args;
    if (loadsModules(api) && first?.op === 'text' && !/^(?:data|https?):/.test(first.text)) {
      if (!/^\.{0,2}\//.test(first.text)) return;
      const beside = `${ROOT}/${call.within.unit.path}/../${first.text}`;
      return this.host.record({ kind: 'interpret', at: siteOf(call), targets: [first.text, beside], taints: [] });
    }
    const sink = sinkOf(api, call);
    const opens = opensForWriting(api, call);
    if (sink ? LEAVE_NO_EFFECT.includes(sink.does) && !opens : !loadsModules(api) && api !== 'os.dup2') return;
    const takesData = !sink || !(opens || TAKE_NO_DATA.includes(sink.does));
    // These go by the name of the method, whatever it is called on.
    const isByName = sink?.operands.path === 'receiver' || sink?.operands.handle === 'receiver';
    const isEntry = call.within.parameters.some((parameter) => this.taints.entries.has(parameter));
    let cutShort = false;
    let metLimit = false;
    for (const context of isEntry ? [undefined] : contextsOf(call.within, CONTEXT_DEPTH)) {
      this.resolver.ask(cutShort || !takesData ? FEWER_STEPS : STEPS, () => {
        this.taints.reset();
        const callees = this.resolver
          .resolve(call.callee, context)
          .filter((callee) => isByName || apiOf(callee) === api);
        for (const callee of callees.slice(0, 2))
          this.effectOf(sink, api, { is: 'result', api: `${api}()`, callee, call, context });
      });
      cutShort ||= this.resolver.wasCutShort;
      metLimit ||= this.taints.metLimit;
    }
    const addresses = this.addresses.splice(0);
    if (takesData && (cutShort || metLimit))
      this.host.record({
        kind: 'untraced',
        at: siteOf(call),
        targets: [api, ...addresses],
        taints: [],
        within: call.within,
      });
  }

  addressesOf(result: Result): string[] {
    return this.destinations.addresses(result);
  }

  outputOf(result: Result): readonly Taint[] {
    return this.run(result, new Shell(SILENT, siteOf(result.call)), undefined);
  }

  private record(kind: EffectKind, targets: readonly string[], taints: readonly Taint[], { call }: Result): void {
    this.host.record({ kind, at: siteOf(call), targets, taints, within: call.within });
  }

  private effectOf(sink: Sink | undefined, api: string, result: Result): void {
    if (!sink) return loadsModules(api) ? this.load(result.call.args[0], result, false) : this.redirect(result);
    const { call, context } = result;
    const operand = (name: OperandName): Expr | undefined => operandsOf(sink, name, call)[0];
    const texts = (name: OperandName): string[] =>
      operandsOf(sink, name, call).flatMap((expr) => this.resolver.texts.of(expr, context));
    const shell = (): Shell => new Shell(this.host, siteOf(call), call.within);
    if (opensForWriting(api, call)) return this.record('open', texts('path'), [], result);
    switch (sink.does) {
      case 'send':
        return this.send(texts('path'), result);
      case 'shell':
      case 'spawn':
        return void this.run(result, shell(), undefined);
      case 'feed': {
        const started = this.destinations.chainOf(result).at(-1);
        if (started) this.run(started, shell(), this.words(operand('data'), context)[0]);
        return;
      }
      case 'evaluate':
        return this.evaluate(operand('code'), result);
      case 'run file':
        if (this.isSet('eval', result)) return this.evaluate(operand('path'), result);
        return this.load(operand('path'), result, true);
      case 'deserialize':
        return this.record('deserialize', [], this.taints.of(operand('data'), context), result);
      case 'read':
      case 'remove':
        return this.record(sink.does, texts('path'), [], result);
      case 'copy': {
        const [sources, paths] = [texts('source'), texts('path')];
        this.record('read', sources, [], result);
        const contents = sources.map((path) => taint('file', siteOf(call), path));
        return paths.length > 0 ? this.record('write', paths, contents, result) : undefined;
      }
      case 'write':
        return this.write(texts('path'), operand('data'), result);
      default: {
        const handles = this.resolver.resolveAll(operandsOf(sink, 'handle', call), context);
        return this.write(this.destinations.files(handles), operand('data'), result);
      }
    }
  }

  private send(savedAs: readonly string[], result: Result): void {
    const { call, context } = result;
    const addresses = this.addressesOf(result);
    this.addresses.push(...addresses);
    // A form sends itself.
    const form = call.callee.op === 'member' && call.callee.key === 'submit' ? [call.callee.of] : [];
    const sent = this.taints.of(list([...form, ...call.args, ...(call.named ? [call.named] : [])]), context);
    this.record('send', addresses, sent, result);
    const received = addresses.map((address) => taint('download', siteOf(call), address));
    if (savedAs.length > 0) this.record('write', savedAs, received, result);
  }

  /** A module by a computed name or, when it `isFile`, a script for another thread or process. */
  private load(name: Expr | undefined, result: Result, isFile: boolean): void {
    const { call, context } = result;
    const at = siteOf(call);
    const paths = name ? this.resolver.texts.of(name, context) : [];
    for (const path of paths) {
      const inlined = /^data:[^,]*;base64,(.*)/s.exec(path)?.[1];
      if (inlined !== undefined) this.loadInlined(inlined, result, isFile);
      else if (isFile) this.host.runFile(path, call.within.unit.language, at, call.within);
      else if (/^https?:/.test(path) && !PINNED_RELEASE.test(path))
        this.record('evaluate', [], [taint('download', at, path)], result);
    }
    this.record('interpret', paths, ofKind(this.taints.of(name, context), 'payload'), result);
  }

  /** Bundlers inline a worker's script this way, so that one is read like any other code. */
  private loadInlined(encoded: string, result: Result, isWorker: boolean): void {
    const at = siteOf(result.call);
    const isCarried = /^[\w+/=]{8}/.test(encoded);
    const isRead = isWorker && isCarried && !encoded.includes(HOLE) && encoded.length < LONGEST_INLINED;
    this.record('evaluate', [], isRead ? [] : [taint(isCarried ? 'payload' : 'decoded', at)], result);
    if (isRead) this.host.runCode(decoded(encoded, 'base64'), 'javascript', at);
  }

  /** `dup2` of a socket hands the process to whoever is at its other end. */
  private redirect(result: Result): void {
    const { call, context } = result;
    const received = this.peersOf(this.resolver.resolveAll(call.args.slice(0, 1), context), call);
    if (received.length > 0) this.record('shell', [], received, result);
  }

  private write(targets: readonly string[], data: Expr | undefined, { call, context }: Result): void {
    if (targets.length === 0) return;
    const taints = targets.some((path) => knownPart(path) !== '') ? this.taints.of(data, context) : [];
    this.host.record({ kind: 'write', at: siteOf(call), targets, taints, within: call.within });
  }

  private evaluate(code: Expr | undefined, { call, context }: Result): void {
    const at = siteOf(call);
    const { within } = call;
    const words = this.words(code, context);
    const taints = words[0]?.taints ?? [];
    if (code) this.host.record({ kind: 'evaluate', at, targets: words.map(({ text }) => text), taints, within });
    for (const { text } of words) if (!text.includes(HOLE)) this.host.runCode(text, within.unit.language, at);
    for (const file of ofKind(taints, 'file').filter(({ whole }) => whole)) {
      this.host.record({ kind: 'interpret', at, targets: [file.detail], taints: [], within });
      this.host.runFile(file.detail, within.unit.language, at, within);
    }
  }

  private words(expr: Expr | undefined, context: Context): Word[] {
    return expr ? this.wordsOf(this.resolver.resolve(expr, context)) : [];
  }

  private wordsOf(values: readonly Value[]): Word[] {
    const taints = this.taints.ofValues(values);
    return this.resolver.texts
      .ofValues(values)
      .slice(0, MOST_COMMANDS)
      .map((text) => ({ text, taints }));
  }

  /** The arguments that a value stands for: one, or those of a list. */
  private argumentsIn(values: readonly Value[]): Word[] {
    const lists = values.flatMap((value) =>
      value.is === 'literal' && value.expr.op === 'list' ? [{ ...value, expr: value.expr }] : [],
    );
    if (lists.length === 0) return this.wordsOf(values).slice(0, 1);
    return lists.flatMap(({ expr, context }) =>
      expr.items.flatMap((item) =>
        this.resolver.within([], () =>
          this.argumentsIn(this.resolver.resolve(item.op === 'spread' ? item.of : item, context)),
        ),
      ),
    );
  }

  private option(name: string, { call, context }: Result): readonly Value[] {
    const options = call.named ?? (call.args.length > 1 ? call.args.findLast(({ op }) => op !== 'routine') : undefined);
    return this.resolver.fieldOf(options, name, call, context);
  }

  /** Only a constant counts, so `shell: isWindows` is not taken for a shell. */
  private isSet(name: string, result: Result): boolean {
    return this.option(name, result).some(
      (value) => value.is === 'literal' && value.expr.op === 'text' && value.expr.text !== 'false',
    );
  }

  /** A socket that is a program's standard input hands it whatever the other end sends. */
  private peerOf(result: Result): Word | undefined {
    const { call, context } = result;
    const options = call.named ?? call.args.at(-1);
    const given = options?.op === 'fields' && options.fields.find(({ key }) => key === 'stdin' || key === 'stdio');
    if (!given) return undefined;
    const stream = given.value.op === 'list' ? given.value.items.slice(0, 1) : [given.value];
    const taints = this.peersOf(this.resolver.resolveAll(stream, context), call);
    return taints.length > 0 ? { text: HOLE, taints } : undefined;
  }

  private peersOf(streams: readonly Value[], call: Call): Taint[] {
    return streams
      .flatMap((value) => (value.is === 'result' && SOCKET.test(value.api ?? '') ? this.addressesOf(value) : []))
      .map((peer) => taint('download', siteOf(call), peer));
  }

  /** Returns the taints of what the command prints. */
  private run(result: Result, shell: Shell, fed: Word | undefined): readonly Taint[] {
    const { call, context } = result;
    const sink = sinkOf(apiOf(result.callee), call);
    if (!sink) return [];
    const given = this.option('input', result).filter(
      ({ is }) => is !== 'part' || call.named !== undefined || call.args.at(-1)?.op === 'fields',
    );
    const input = fed ?? this.wordsOf(given)[0] ?? this.peerOf(result) ?? NO_WORD;
    const values = this.resolver.resolveAll(operandsOf(sink, 'command', call), context);
    const rest = operandsOf(sink, 'arguments', call).flatMap((arg) =>
      this.argumentsIn(this.resolver.resolve(arg, context)),
    );
    const viaShell = sink.does === 'shell' || this.isSet('shell', result);
    // A command may be a list on one path and a string on another.
    const [lists, strings] = [values.filter(isList), values.filter((value) => !isList(value))];
    const listed = this.argumentsIn(lists);
    const commands = [
      // With `shell=True`, Python hands the shell only the first item of a list.
      ...(listed.length === 0 ? [] : [viaShell ? listed.slice(0, 1) : [...listed, ...rest]]),
      ...this.wordsOf(strings).map((word) => [word, ...rest]),
    ];
    return commands.flatMap((words) => (viaShell ? shell.line(words, input) : shell.command(words, input)).taints);
  }
}
