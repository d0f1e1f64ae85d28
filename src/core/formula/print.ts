import { type Expression, folder, type Operator } from './expression';

const [SUM, PRODUCT, SIGNED, ATOM] = [1, 2, 3, 4];
const TEX_SYMBOLS: Partial<Record<Operator, string>> = {
  '<': '<',
  '<=': '\\le',
  '>': '>',
  '>=': '\\ge',
  '==': '=',
  '!=': '\\ne',
  and: '\\land',
  or: '\\lor',
};
const TEX_FUNCTIONS: Partial<Record<Operator, string>> = {
  log: '\\ln',
  log10: '\\log_{10}',
  ndtr: '\\Phi',
  ndtri: '\\Phi^{-1}',
  not: '\\lnot',
  asinh: '\\sinh^{-1}',
};

function numberTex(value: number): string {
  const [digits, power] = `${+value.toPrecision(7)}`.split('e');
  return power ? `${digits}\\times 10^{${Number(power)}}` : digits;
}

/** For display: numbers are rounded to seven figures. */
export function toTex(expression: Expression, texOfName: (name: string) => string): string {
  type Piece = { tex: string; binding: number };
  const wrap = ({ tex, binding }: Piece, least: number) => (binding < least ? `\\left(${tex}\\right)` : tex);
  return folder<Piece>((node, [a, b]) => {
    if (node.kind === 'number')
      return {
        tex: numberTex(node.value),
        binding: node.value < 0 ? SUM : numberTex(node.value).includes('times') ? PRODUCT : ATOM,
      };
    if (node.kind === 'name') {
      const tex = texOfName(node.name);
      return { tex, binding: /\^|\s\w|^\d|\//.test(tex.replace(/_\{[^}]*\}/g, '')) ? PRODUCT : ATOM };
    }
    const { operator } = node;
    if (operator === '+') return { tex: `${a.tex} + ${b.tex}`.replace('+ -', '- '), binding: SUM };
    if (operator === '-') return { tex: `${a.tex} - ${wrap(b, PRODUCT)}`, binding: SUM };
    if (operator === '*') {
      const negative = node.operands[0].kind === 'number' && node.operands[0].value < 0;
      return {
        tex: `${negative ? a.tex : wrap(a, PRODUCT)}${/^\d/.test(b.tex) ? '\\cdot ' : '\\,'}${wrap(b, PRODUCT)}`,
        binding: negative ? SUM : PRODUCT,
      };
    }
    if (operator === '/') return { tex: `\\frac{${a.tex}}{${b.tex}}`, binding: SIGNED };
    if (operator === '^') return { tex: `{${wrap(a, ATOM)}}^{${b.tex}}`, binding: SIGNED };
    if (operator === 'negate') return { tex: `-${wrap(a, PRODUCT)}`, binding: SUM };
    if (operator === 'sqrt') return { tex: `\\sqrt{${a.tex}}`, binding: SIGNED };
    if (operator === 'abs') return { tex: `\\left|${a.tex}\\right|`, binding: ATOM };
    if (TEX_SYMBOLS[operator]) return { tex: `${wrap(a, SUM)} ${TEX_SYMBOLS[operator]} ${wrap(b, SUM)}`, binding: 0 };
    return {
      tex: `${TEX_FUNCTIONS[operator] ?? `\\operatorname{${operator}}`}\\left(${b ? `${a.tex}, ${b.tex}` : a.tex}\\right)`,
      binding: SIGNED,
    };
  })(expression).tex;
}

const NUMPY: Partial<Record<Operator, (a: string, b: string) => string>> = {
  '^': (a, b) => `np.power(${a}, ${b})`,
  negate: (a) => `-${a}`,
  and: (a, b) => `1.0 * np.logical_and(${a}, ${b})`,
  or: (a, b) => `1.0 * np.logical_or(${a}, ${b})`,
  not: (a) => `1.0 * np.logical_not(${a})`,
  min: (a, b) => `np.minimum(${a}, ${b})`,
  max: (a, b) => `np.maximum(${a}, ${b})`,
  ndtr: (a) => `_ndtr(${a})`,
  ndtri: (a) => `_ndtri(${a})`,
};

/** Python rejects deep nesting, so every operation of some length gets a line of its own. */
const LONGEST_INLINE = 70;

/** NumPy code: the lines that come first, then each expression's value. `_ndtr` and `_ndtri` are the caller's to define. */
export function toNumpy(
  expressions: readonly Expression[],
  identifierOf: (name: string) => string,
): { lines: string[]; results: string[] } {
  const lines: string[] = [];
  const named = new Map<string, string>();
  const print = folder<string>((node, [a, b]) => {
    if (node.kind === 'name') return identifierOf(node.name);
    if (node.kind === 'number') {
      const text = `${node.value}`
        .replace('Infinity', 'np.inf')
        .replace('NaN', 'np.nan')
        .replace(/^-?\d+$/, '$&.0');
      return node.value < 0 ? `(${text})` : text;
    }
    const { operator } = node;
    let text = `np.${operator.replace(/^a(sin|cos|tan)/, 'arc$1')}(${a})`;
    if (NUMPY[operator]) text = `(${NUMPY[operator](a, b)})`;
    else if (/^[<>=!]/.test(operator)) text = `(1.0 * (${a} ${operator} ${b}))`;
    else if (b !== undefined) text = `(${a} ${operator} ${b})`;
    if (text.length <= LONGEST_INLINE) return text;
    if (!named.has(text)) {
      named.set(text, `_${named.size + 1}`);
      lines.push(`_${named.size} = ${text.replace(/^\((.*)\)$/, '$1')}`);
    }
    return named.get(text) as string;
  });
  return { results: expressions.map((expression) => print(expression)), lines };
}
