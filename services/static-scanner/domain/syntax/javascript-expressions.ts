import { visitorKeys } from 'oxc-parser';
import type * as Js from 'oxc-parser';
import type { Builder } from './builder.js';
import { Bundle } from './bundles.js';
import { combine, EMPTY, lastName, list, NOTHING, REQUIRE, text, UNKNOWN } from './form.js';
import type { Expr, Field, Operator, Routine, Variable } from './form.js';
import { invoke } from './idioms.js';
import { hold, ownPath } from './scopes.js';

const COMPARISONS: Partial<Record<string, Operator>> = {
  '==': '==',
  '===': '==',
  '!=': '!=',
  '!==': '!=',
  '<': '<',
  '<=': '<=',
  '>': '>',
  '>=': '>=',
  in: 'in',
};
/** Such tags quote or bind what they are given. The rest only reformat it. */
const QUOTING_TAG = /sql|\$|^execa/i;
const IMPORT_META = { url: '__filename', filename: '__filename', dirname: '__dirname' };
const ANY_NUMBER = combine('derived', []);
const [TRUE, FALSE] = [text('true', 'boolean'), text('false', 'boolean')];
const SMALL_NUMBERS = Array.from({ length: 256 }, (_, number) => text(String(number), 'number'));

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

  /** The commonest kinds stand apart, each in a small function, which the engine compiles soon and only once. */
  protected expression(node: Js.Node | null | undefined): Expr {
    if (!node) return NOTHING;
    switch (node.type) {
      case 'Identifier':
        return this.identifier(node.name);
      case 'Literal':
        return this.literal(node);
      case 'MemberExpression':
        return this.member(node);
      case 'CallExpression':
      case 'NewExpression':
        return this.call(node);
      case 'BinaryExpression':
        return this.binary(node);
      case 'ThisExpression':
        return this.self;
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'ObjectExpression':
        return this.object(node);
      case 'ArrayExpression':
        return this.array(node);
      case 'UnaryExpression':
        return this.unary(node);
      case 'LogicalExpression':
        return this.logical(node);
      case 'ArrowFunctionExpression':
        return this.routine(node, this.self);
      default:
        return this.rarerExpression(node);
    }
  }

  private identifier(name: string): Expr {
    if (name === 'await') this.namesAwait = true;
    return name === 'undefined' ? NOTHING : this.build.reference(name);
  }

  private literal(node: Extract<Js.Node, { type: 'Literal' }>): Expr {
    const { value } = node;
    if (typeof value === 'string') return this.build.string(value, node);
    if (typeof value === 'boolean') return value ? TRUE : FALSE;
    if (typeof value === 'number') return SMALL_NUMBERS[value] ?? text(String(value), 'number');
    if ('regex' in node) return { ...text(node.regex.pattern, 'pattern'), flags: node.regex.flags };
    return value === null ? NOTHING : text(String(value), 'number');
  }

  private member(node: Js.MemberExpression): Expr {
    return this.build.member(this.expression(node.object), this.key(node.property, node.computed), node);
  }

  private call(node: Js.CallExpression | Js.NewExpression): Expr {
    const callee = this.expression(node.callee);
    const args = this.all(node.arguments);
    return this.bundle.called(callee, args, invoke(this.build, callee, args, undefined, node), node);
  }

  private binary(node: Js.BinaryExpression | Js.PrivateInExpression): Expr {
    const left = this.expression(node.left);
    const right = this.expression(node.right);
    if (node.operator !== '+') {
      const operator = COMPARISONS[node.operator];
      return combine(operator || node.operator === 'instanceof' ? 'test' : 'derived', [left, right], operator);
    }
    if (left.op !== 'concat' || left.operator) return combine('concat', [left, right]);
    (left.parts as Expr[]).push(right);
    return left;
  }

  /** A minifier writes `true`, `false` and `undefined` as `!0`, `!1` and `void 0`. */
  private unary({ operator, argument }: Js.UnaryExpression): Expr {
    const operand = this.expression(argument);
    if (operand.op === 'text' && operand.type === 'number') {
      if (operator === '!') return operand.text === '0' ? TRUE : FALSE;
      if (operator === '-') return text(`-${operand.text}`, 'number');
      if (operator === 'void') return NOTHING;
    }
    return combine('test', [operand], operator === '!' ? '!' : undefined);
  }

  private logical({ operator, left, right }: Js.LogicalExpression): Expr {
    return this.build.logical(operator === '&&' ? '&&' : '||', this.expression(left), () => this.expression(right));
  }

  private rarerExpression(node: Js.Node): Expr {
    const { build } = this;
    switch (node.type) {
      case 'UpdateExpression':
        build.assign(this.expression(node.argument), ANY_NUMBER);
        return ANY_NUMBER;
      case 'ConditionalExpression': {
        const test = this.expression(node.test);
        build.condition(test, node.start);
        return build.choice(
          test,
          () => this.expression(node.consequent),
          () => this.expression(node.alternate),
        );
      }
      case 'FunctionExpression':
        return this.routine(node, UNKNOWN);
      case 'ClassExpression':
        return this.classOf(node);
      case 'TemplateLiteral':
        return this.template(node);
      case 'TaggedTemplateExpression': {
        const tag = this.expression(node.tag);
        const template = this.template(node.quasi);
        const quoted = combine('concat', template.op === 'concat' ? template.parts : [template], 'quoting');
        build.call(tag, [quoted], undefined, node);
        return QUOTING_TAG.test(lastName(tag)) ? quoted : template;
      }
      case 'SequenceExpression':
        return this.all(node.expressions).at(-1) ?? NOTHING;
      case 'SpreadElement':
        return { op: 'spread', of: this.expression(node.argument) };
      case 'AwaitExpression':
        return this.expression(node.argument);
      case 'YieldExpression': {
        const value = this.expression(node.argument);
        if (this.inGenerator) build.yields(node.delegate ? value : list([value], true));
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
    if (node.type === 'MemberExpression') build.assign(this.member(node), value);
    else if (node.type !== 'Identifier') this.destructure(node, value, binding);
    else if (binding === 'assign') build.replace(node.name, value);
    else build.initialise(build.declare(node.name, binding, node.start), value);
  }

  private destructure(
    node: Pattern | Js.BindingRestElement | Js.AssignmentTargetRest,
    value: Expr,
    binding: Binding,
  ): void {
    const { build } = this;
    switch (node.type) {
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

  private all(nodes: readonly (Js.Node | null)[]): readonly Expr[] {
    return nodes.length === 0 ? EMPTY : nodes.map((node) => this.expression(node));
  }

  private assignment(node: Js.AssignmentExpression): Expr {
    let value = this.expression(node.right);
    if (node.operator === '+=') value = combine('concat', [this.expression(node.left), value]);
    const { left } = node;
    if (left.type === 'Identifier' && /^[|?&]{2}=$/.test(node.operator))
      value = combine('either', [this.expression(left), value]);
    if (left.type === 'MemberExpression' && left.property.type === 'Identifier')
      this.setter(left, left.property.name, value);
    this.bind(left, value, 'assign');
    return value;
  }

  /** Some stores are calls: they add a listener, or make a request. */
  private setter(target: Js.MemberExpression, name: string, value: Expr): void {
    if (name !== 'onmessage' && name !== 'src') return;
    const { build } = this;
    const owner = this.expression(target.object);
    const made = owner.op === 'name' ? owner.variable?.values[0] : owner;
    if (name === 'onmessage') build.call(build.member(owner, 'on', target), [UNKNOWN, value], undefined, target);
    else if (made?.op === 'call' && lastName(made.callee) === 'Image')
      build.call({ op: 'api', api: 'navigator.sendBeacon' }, [value], undefined, target);
  }

  private template({ quasis, expressions }: Js.TemplateLiteral): Expr {
    const parts: Expr[] = [];
    quasis.forEach((quasi, index) => {
      parts.push(this.build.string(quasi.value.cooked ?? quasi.value.raw, quasi));
      if (index < expressions.length) parts.push(this.expression(expressions[index]));
    });
    return parts.length === 1 && parts[0] ? parts[0] : combine('concat', parts.slice());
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
    let self: Variable | undefined;
    const fields = node.properties.map((property): Field => {
      if (property.type === 'SpreadElement') return { key: null, value: this.expression(property.argument) };
      const key = this.key(property.key, property.computed);
      if (property.value.type !== 'FunctionExpression') return { key, value: this.expression(property.value) };
      self ??= this.build.temporary();
      const method = this.routine(property.value, self);
      if (typeof key === 'string') method.name = key;
      return { key, value: property.kind === 'get' ? combine('either', method.returns) : method };
    });
    this.bundle.table(fields, node);
    const record = this.build.fields(fields, node);
    if (self) hold(self, record);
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
