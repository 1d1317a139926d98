import { visitorKeys } from 'oxc-parser';
import type * as Js from 'oxc-parser';
import type { Builder } from './builder.js';
import { Bundle } from './bundles.js';
import { combine, list, NOTHING, REQUIRE, text, UNKNOWN } from './form.js';
import type { Expr, Field, Routine } from './form.js';
import { invoke } from './idioms.js';
import { ownPath } from './scopes.js';

const COMPARISON = /^(?:[=!]==?|[<>]=?|in|instanceof)$/;
const IMPORT_META = { url: '__filename', filename: '__filename', dirname: '__dirname' };
const ANY_NUMBER = combine('derived', []);

export type Pattern = Js.BindingPattern | Js.AssignmentTarget | Js.AssignmentTargetMaybeDefault | Js.ParamPattern;
export type Binding = 'block' | 'function' | 'assign';

/** Lowers expressions. Statements, and the functions and classes that hold them, are left to the subclass. */
export abstract class JavaScriptExpressions {
  /** Whether `await` was read as a name, as only a script does. */
  namesAwait = false;
  /** True in a generator that has a name. Those that compilers make of `async` functions have none. */
  protected inGenerator = false;
  /** What `this` is in the code being lowered. */
  protected self: Expr = UNKNOWN;
  private readonly bundle: Bundle;

  constructor(protected readonly build: Builder) {
    this.bundle = new Bundle(build);
  }

  protected abstract routine(node: Js.Function | Js.ArrowFunctionExpression, self: Expr): Routine;
  protected abstract classOf(node: Js.Class): Expr;

  protected expression(node: Js.Node | null | undefined): Expr {
    if (!node) return NOTHING;
    const { build } = this;
    switch (node.type) {
      case 'Identifier':
        this.namesAwait ||= node.name === 'await';
        return node.name === 'undefined' ? NOTHING : build.read(node.name, node);
      case 'Literal':
        if (typeof node.value === 'string') return build.string(node.value, node);
        if ('regex' in node) return text(node.regex.pattern, 'pattern');
        return node.value === null
          ? NOTHING
          : text(String(node.value), typeof node.value === 'boolean' ? 'boolean' : 'number');
      case 'MemberExpression':
        return build.member(this.expression(node.object), this.key(node.property, node.computed), node);
      case 'CallExpression':
      case 'NewExpression': {
        const callee = this.expression(node.callee);
        const args = this.all(node.arguments);
        return this.bundle.called(callee, args, invoke(build, callee, args, undefined, node), node);
      }
      case 'ThisExpression':
        return this.self;
      case 'BinaryExpression': {
        const op = node.operator === '+' ? 'concat' : COMPARISON.test(node.operator) ? 'test' : 'derived';
        const left = this.expression(node.left);
        const right = this.expression(node.right);
        if (op === 'concat' && left.op === 'concat') (left.parts as Expr[]).push(right);
        return op === 'concat' && left.op === 'concat' ? left : combine(op, [left, right]);
      }
      case 'LogicalExpression': {
        const left = this.expression(node.left);
        const first = node.operator === '&&' ? combine('test', [left]) : left;
        return combine('either', [first, this.expression(node.right)]);
      }
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'UnaryExpression':
        return combine('test', [this.expression(node.argument)]);
      case 'UpdateExpression':
        build.assign(this.expression(node.argument), ANY_NUMBER);
        return ANY_NUMBER;
      case 'ConditionalExpression':
        build.condition(this.expression(node.test), node.start);
        return combine('either', [this.expression(node.consequent), this.expression(node.alternate)]);
      case 'ObjectExpression':
        return this.object(node);
      case 'ArrayExpression':
        return this.array(node);
      case 'ArrowFunctionExpression':
        return this.routine(node, this.self);
      case 'FunctionExpression':
        return this.routine(node, UNKNOWN);
      case 'ClassExpression':
        return this.classOf(node);
      case 'TemplateLiteral':
        return this.template(node);
      case 'TaggedTemplateExpression': {
        const tag = this.expression(node.tag);
        const template = this.template(node.quasi);
        // Tags such as `$` and `sql` quote what they are given, and the rest only reformat it.
        build.call(tag, [build.checked(template, node)], undefined, node);
        return template;
      }
      case 'SequenceExpression':
        return this.all(node.expressions).at(-1) ?? NOTHING;
      case 'SpreadElement':
        return { op: 'spread', of: this.expression(node.argument) };
      case 'AwaitExpression':
        return this.expression(node.argument);
      case 'YieldExpression': {
        const value = this.expression(node.argument);
        if (this.inGenerator) build.routine.returns.push(node.delegate ? value : list([value], true));
        return value;
      }
      case 'ImportExpression':
        return build.call(REQUIRE, [this.expression(node.source)], undefined, node);
      case 'MetaProperty':
        return build.fields(
          Object.entries(IMPORT_META).map(([key, name]) => ({ key, value: ownPath(name, build.unit) ?? UNKNOWN })),
          node,
        );
      case 'Super':
        return this.self;
      case 'ChainExpression':
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
      case 'TSTypeAssertion':
      case 'TSInstantiationExpression':
        return this.expression(node.expression);
      default:
        return this.children(node);
    }
  }

  protected key(node: Js.Node, computed: boolean): string | Expr {
    if (!computed && (node.type === 'Identifier' || node.type === 'PrivateIdentifier')) return node.name;
    const key = this.expression(node);
    return key.op === 'text' ? key.text : key;
  }

  /** Declares or assigns every name in a destructuring pattern. */
  protected bind(node: Pattern | Js.BindingRestElement | Js.AssignmentTargetRest, value: Expr, binding: Binding): void {
    const { build } = this;
    switch (node.type) {
      case 'Identifier':
        if (binding === 'assign') return build.assign(build.reference(node.name), value);
        return build.initialise(build.declare(node.name, binding, node.start), value);
      case 'AssignmentPattern':
        return this.bind(node.left, combine('either', [value, this.expression(node.right)]), binding);
      case 'RestElement':
        return this.bind(node.argument, value, binding);
      case 'TSParameterProperty':
        return this.bind(node.parameter, value, binding);
      case 'ObjectPattern':
        for (const property of node.properties) {
          if (property.type === 'RestElement') this.bind(property, value, binding);
          else
            this.bind(
              property.value,
              build.member(value, this.key(property.key, property.computed), property),
              binding,
            );
        }
        return;
      case 'ArrayPattern':
        for (const [index, element] of node.elements.entries()) {
          if (element)
            this.bind(
              element,
              element.type === 'RestElement' ? value : build.member(value, String(index), element),
              binding,
            );
        }
        return;
      default:
        build.assign(this.expression(node), value);
    }
  }

  private all(nodes: readonly (Js.Node | null)[]): Expr[] {
    return nodes.map((node) => this.expression(node));
  }

  private assignment(node: Js.AssignmentExpression): Expr {
    let value = this.expression(node.right);
    if (node.operator === '+=') value = combine('concat', [this.expression(node.left), value]);
    const { left } = node;
    const isHandler = left.type === 'MemberExpression' && 'name' in left.property && left.property.name === 'onmessage';
    if (isHandler)
      this.build.call(this.build.member(this.expression(left.object), 'on', left), [UNKNOWN, value], undefined, node);
    this.bind(left, value, 'assign');
    return value;
  }

  private template({ quasis, expressions }: Js.TemplateLiteral): Expr {
    const parts = quasis.flatMap((quasi, index) => [
      this.build.string(quasi.value.cooked ?? quasi.value.raw, quasi),
      ...(expressions[index] ? [this.expression(expressions[index])] : []),
    ]);
    return parts.length === 1 && parts[0] ? parts[0] : combine('concat', parts);
  }

  private array(node: Js.ArrayExpression): Expr {
    const items = this.all(node.elements);
    if (items.at(-1)?.op === 'routine')
      this.bundle.table(
        items.flatMap((value, index) => (value === NOTHING ? [] : { key: String(index), value })),
        node,
      );
    return list(items);
  }

  private object(node: Js.ObjectExpression): Expr {
    let self: ReturnType<Builder['temporary']> | undefined;
    const fields = node.properties.map((property): Field => {
      if (property.type === 'SpreadElement') return { key: null, value: this.expression(property.argument) };
      const key = this.key(property.key, property.computed);
      if (property.value.type !== 'FunctionExpression') return { key, value: this.expression(property.value) };
      self ??= this.build.temporary();
      const method = this.routine(property.value, self.reference);
      if (typeof key === 'string') method.name = key;
      return { key, value: property.kind === 'get' ? combine('either', method.returns) : method };
    });
    this.bundle.table(fields, node);
    const record = this.build.fields(fields, node);
    self?.variable.values.push(record);
    return record;
  }

  /** JSX, decorators and whatever else holds expressions without being one that matters. */
  private children(node: Js.Node): Expr {
    if (node.type.startsWith('TS')) return UNKNOWN;
    for (const key of visitorKeys[node.type] ?? []) {
      const child = Reflect.get(node, key) as Js.Node | Js.Node[] | null;
      this.all(Array.isArray(child) ? child : [child]);
    }
    return UNKNOWN;
  }
}
