import type { Builder } from './builder.js';
import { combine, lastName } from './form.js';
import type { Expr, Field, Routine, Span, Variable } from './form.js';
import { hold } from './scopes.js';

const LOADER = /^__(?:webpack|nccwpck)_require__$/;

/** A minifier gives it a name of a letter or two. */
function mayBeLoader(name: string): boolean {
  return name.length <= 2 || LOADER.test(name);
}

/** Joins up the modules that webpack and esbuild pack into one file. */
export class Bundle {
  private readonly modules = new Map<string, Variable>();

  /** Only then are modules known by name as well as by number. */
  private readonly isWebpack: boolean;

  constructor(private readonly build: Builder) {
    this.isWebpack = build.unit.text.includes('__webpack_require__');
  }

  /** Takes a record or list of nothing but functions for webpack's table of `(module, exports, load) => …`. */
  table(fields: readonly Field[], span: Span): void {
    if (fields[0]?.value.op !== 'routine') return;
    if (!fields.every(({ value }) => value.op === 'routine' && value.parameters.length <= 3)) return;
    for (const { key, value } of fields) {
      if (typeof key !== 'string' || value.op !== 'routine' || !(this.isWebpack || /^\d/.test(key))) continue;
      const [module, exports] = value.parameters;
      hold(this.module(key), this.exportsOf(module, exports, span));
    }
  }

  /** What a call gives, if it is one that a bundler writes. `written` is its value as an ordinary call. */
  called(callee: Expr, args: readonly Expr[], written: Expr, span: Span): Expr {
    const name = lastName(callee);
    if (name === '__commonJS') return this.wrapped(args[0], span) ?? written;
    const isOnLoader = callee.op === 'member' && callee.of.op === 'name' && mayBeLoader(callee.of.name);
    if (name === '__export' || (name === 'd' && isOnLoader)) this.define(args, span);
    const first = args[0];
    if (args.length !== 1 || !first) return written;
    // `load.n(module)` gives a function that returns the module.
    if (name === 'n' && isOnLoader) return combine('either', [this.getter(first, span), written]);
    const loads =
      callee.op === 'name' && first.op === 'text' && (first.type === 'number' ? mayBeLoader(name) : LOADER.test(name));
    return loads ? combine('either', [this.module(first.text), written]) : written;
  }

  /** esbuild's `__commonJS({ path(exports, module) {} })`, which gives a function that returns the exports. */
  private wrapped(table: Expr | undefined, span: Span): Expr | undefined {
    const body = table?.op === 'fields' ? table.fields[0]?.value : table;
    if (body?.op !== 'routine') return undefined;
    const [exports, module] = body.parameters;
    this.build.call(body, [], undefined, span);
    return this.getter(this.exportsOf(module, exports, span), span);
  }

  /** `load.d(exports, { name: () => value })` and `__export` define exports through getters. */
  private define([target, getters]: readonly Expr[], span: Span): void {
    if (!target || getters?.op !== 'fields') return;
    for (const { key, value } of getters.fields) {
      if (key !== null && value.op === 'routine')
        this.build.assign(this.build.member(target, key, span), combine('either', value.returns));
    }
  }

  private getter(value: Expr, span: Span): Routine {
    return this.build.inRoutine('', span, () => this.build.returns(value));
  }

  private exportsOf(module: Variable | undefined, exports: Variable | undefined, span: Span): Expr {
    const parts = [exports, module && this.build.member(module, 'exports', span)];
    return combine(
      'either',
      parts.filter((part) => part !== undefined),
    );
  }

  private module(id: string): Variable {
    const module = this.modules.get(id) ?? this.build.temporary();
    this.modules.set(id, module);
    return module;
  }
}
