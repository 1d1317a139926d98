import pep440 from '@renovatebot/pep440';
import { normaliseName } from '../../../../../infra/registries/pypi/names.js';

/** PEP 508's variables, `extra` among them. */
export type MarkerValues = Readonly<Record<string, string>>;

const TOKEN = /"[^"]*"|'[^']*'|===|[<>=!~]=|[<>()]|not\s+in\b|[\w.]+|\S/g;
const MAX_LENGTH = 4000;

function compare(left: string, operator: string, right: string): boolean {
  if (operator === 'in') return right.includes(left);
  if (operator.startsWith('not')) return !right.includes(left);
  if (operator !== '===' && pep440.valid(left) && pep440.validRange(operator + right)) {
    return pep440.satisfies(left, operator + right, { prereleases: true });
  }
  const byText: Record<string, boolean> = {
    '==': left === right,
    '===': left === right,
    '!=': left !== right,
    '<': left < right,
    '<=': left <= right,
    '>': left > right,
    '>=': left >= right,
  };
  const result = byText[operator];
  if (result === undefined) throw new SyntaxError(`${operator} does not compare text`);
  return result;
}

/** Evaluates an environment marker such as `python_version < "3.11" and extra == "cli"`. Throws if it is malformed. */
export function markerHolds(marker: string, values: MarkerValues): boolean {
  if (marker.length > MAX_LENGTH) throw new SyntaxError('the marker is too long');
  const tokens = [...(marker.match(TOKEN) ?? [])];
  const take = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());

  function operand(token = ''): string {
    if (/^(".*"|'.*')$/s.test(token)) return token.slice(1, -1);
    // Old packages write `sys.platform` and `python_implementation`.
    const name = token.replace('.', '_').replace(/^python_implementation$/, 'platform_python_implementation');
    if (!Object.hasOwn(values, name)) throw new SyntaxError(`${token} is not a marker variable`);
    return values[name] ?? '';
  }

  function term(): boolean {
    if (take('(')) {
      const inner = anyOf();
      if (!take(')')) throw new SyntaxError('a bracket is not closed');
      return inner;
    }
    const [left, operator = '', right] = tokens.splice(0, 3);
    const spell = left === 'extra' || right === 'extra' ? normaliseName : String;
    return compare(spell(operand(left)), operator, spell(operand(right)));
  }

  // Both sides are always read, so neither loop may stop at the first answer.
  function allOf(): boolean {
    let result = term();
    while (take('and')) result = term() && result;
    return result;
  }

  function anyOf(): boolean {
    let result = allOf();
    while (take('or')) result = allOf() || result;
    return result;
  }

  const result = anyOf();
  if (tokens.length > 0) throw new SyntaxError(`${tokens[0]} was not expected`);
  return result;
}
