import { InputError } from '../errors';
import { LIMITS } from '../limits';
import { call, constant, type Expression, OPERATIONS, type Operator, substitute, variable } from './expression';

export class FormulaError extends InputError {
  /** Offset in the formula's text. */
  readonly position: number;

  constructor(message: string, position: number) {
    super(message);
    this.position = position;
  }
}

const PLAIN_NAME = /[\p{L}_][\p{L}\p{N}_]*/u;
const TOKEN = new RegExp(
  `\\s*(?:(?<number>(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)|(?<word>${PLAIN_NAME.source})|\`(?<quoted>[^\`]+)\`|(?<symbol>\\*\\*|[<>=!]=|&&|\\|\\||\\S))`,
  'uy',
);
const SPELLINGS = new Map(
  Object.entries({
    '**': '^',
    '&&': 'and',
    '&': 'and',
    '||': 'or',
    '|': 'or',
    '−': '-',
    '×': '*',
    '≤': '<=',
    '≥': '>=',
  }),
);
const COMPARISON = 4;
const UNARY = 7;
const BINDING = new Map<string, number>([
  ['or', 1],
  ['and', 2],
  ...['<', '<=', '>', '>=', '==', '!='].map((symbol) => [symbol, COMPARISON] as const),
  ['+', 5],
  ['-', 5],
  ['*', 6],
  ['/', 6],
  ['^', 8],
]);
const KEYWORDS = new Set(['and', 'or', 'not']);

/** What may stand before an opening bracket. `log` is the natural logarithm. */
export const FUNCTIONS = new Map<string, Operator>([
  ...(Object.keys(OPERATIONS) as Operator[])
    .filter((name) => /^\w/.test(name) && !KEYWORDS.has(name) && name !== 'negate')
    .map((name) => [name, name] as const),
  ['ln', 'log'],
  ['pow', '^'],
]);

interface Token {
  kind: 'number' | 'word' | 'quoted' | 'symbol' | 'end';
  text: string;
  position: number;
}

function tokenise(text: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [kind, value] = Object.entries(match.groups ?? {}).find(([, group]) => group !== undefined) as [
      Token['kind'],
      string,
    ];
    const position = TOKEN.lastIndex - match[0].trimStart().length;
    if (kind === 'symbol' || (kind === 'word' && KEYWORDS.has(value))) {
      tokens.push({ kind: 'symbol', text: SPELLINGS.get(value) ?? value, position });
    } else tokens.push({ kind, text: value, position });
  }
  return [...tokens, { kind: 'end', text: '', position: text.length }];
}

/** Precedence is Python's, with `^` also meaning a power. `known`, if given, lists the names that may be read. */
export function parse(text: string, known?: readonly string[]): Expression {
  const tokens = tokenise(text);
  let next = 0;
  const unexpected = (token: Token, wanted: string) =>
    new FormulaError(
      token.kind === 'end'
        ? `The formula ends where ${wanted} should follow`
        : `Expected ${wanted}, found “${token.text}”`,
      token.position,
    );
  const accept = (symbol: string) => tokens[next].kind === 'symbol' && tokens[next].text === symbol && ++next > 0;
  const close = () => {
    if (!accept(')')) throw unexpected(tokens[next], '“)”');
  };

  function application(token: Token, depth: number): Expression {
    const operator = FUNCTIONS.get(token.text);
    if (!operator) throw new FormulaError(`There is no function “${token.text}”`, token.position);
    const operands = [operation(0, depth)];
    while (accept(',')) operands.push(operation(0, depth));
    close();
    const arity = OPERATIONS[operator].length;
    if (operands.length !== arity) {
      throw new FormulaError(`${token.text} takes ${arity === 1 ? 'one argument' : 'two arguments'}`, token.position);
    }
    return call(operator, ...operands);
  }

  function operand(depth: number): Expression {
    if (accept('-')) return call('negate', operation(UNARY, depth));
    if (accept('+')) return operation(UNARY, depth);
    if (accept('not')) return call('not', operation(COMPARISON - 1, depth));
    if (accept('(')) {
      const inner = operation(0, depth);
      close();
      return inner;
    }
    const token = tokens[next++];
    if (token.kind === 'number') return constant(Number(token.text));
    if (token.kind === 'symbol' || token.kind === 'end') throw unexpected(token, 'a number or a name');
    if (token.kind === 'word' && accept('(')) return application(token, depth);
    if (known?.includes(token.text)) return variable(token.text);
    if (token.kind === 'word' && token.text === 'pi') return constant(Math.PI);
    if (!known) return variable(token.text);
    const similar = known.find((name) => name.toLowerCase() === token.text.toLowerCase());
    throw new FormulaError(
      `There is no parameter “${token.text}”${similar ? `; did you mean ${similar}?` : ''}`,
      token.position,
    );
  }

  function operation(least: number, outer: number): Expression {
    let depth = outer;
    const deeper = () => {
      if (++depth <= LIMITS.formulaDepth) return depth;
      throw new FormulaError(`The formula nests more than ${LIMITS.formulaDepth} operations`, tokens[next].position);
    };
    let left = operand(deeper());
    let compared: Expression | undefined;
    for (;;) {
      const { kind, text: symbol } = tokens[next];
      const binding = kind === 'symbol' ? BINDING.get(symbol) : undefined;
      if (!binding || binding <= least) return left;
      next++;
      const right = operation(symbol === '^' ? UNARY : binding, deeper());
      // a < b < c means a < b and b < c.
      if (binding === COMPARISON && compared) left = call('and', left, call(symbol as Operator, compared, right));
      else left = call(symbol as Operator, left, right);
      compared = binding === COMPARISON ? right : undefined;
    }
  }

  const result = operation(0, 0);
  if (tokens[next].kind !== 'end') throw unexpected(tokens[next], 'an operator');
  return result;
}

/** A parameter's name as a formula spells it: in backticks unless it is a plain word. */
export function quoteName(name: string): string {
  return PLAIN_NAME.exec(name)?.[0] === name && !KEYWORDS.has(name) && name !== 'pi' ? name : `\`${name}\``;
}

const templates = new WeakMap<TemplateStringsArray, Expression>();

/** A formula in source code. Each `${…}` is a number, an expression, or a string that names a parameter. */
export function formula(text: TemplateStringsArray, ...parts: (Expression | number | string)[]): Expression {
  const template = templates.get(text) ?? parse(text.reduce((joined, piece, i) => `${joined}\`#${i - 1}\`${piece}`));
  templates.set(text, template);
  const node = (part: Expression | number | string) =>
    typeof part === 'number' ? constant(part) : typeof part === 'string' ? variable(part) : part;
  return substitute(template, new Map(parts.map((part, i) => [`#${i}`, node(part)])));
}

/** Formulas in order, as name and text. Each may read the names defined before it. */
export type Definitions = readonly (readonly [name: string, formula: string])[];

/** Each defined name as an expression of the names that no definition gives. */
export function resolve(
  definitions: Definitions,
  known: Iterable<readonly [string, Expression]> = [],
): Map<string, Expression> {
  const resolved = new Map(known);
  for (const [name, text] of definitions) resolved.set(name, substitute(parse(text), resolved));
  return resolved;
}
