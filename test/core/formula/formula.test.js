import fc from 'fast-check';
import { expect, test } from 'vitest';
import { derivative } from '../../../src/core/formula/derivative';
import { variable } from '../../../src/core/formula/expression';
import { invert } from '../../../src/core/formula/invert';
import { parse } from '../../../src/core/formula/parse';
import { evaluate, Program } from '../../../src/core/formula/program';

test.each([
  ['1 + 2 * 3^2', 19],
  ['-x^2', -4],
  ['2^3^2', 512],
  ['x**-1', 0.5],
  ['8 / x / x', 2],
  ['1e-3 * x', 0.002],
  ['x > 1 and not x > 3', 1],
  ['`a--b` - x', 3],
  ['sqrt(abs(-8 * x))', 4],
])('%s is %d', (text, value) => expect(evaluate(parse(text), { x: 2, 'a--b': 5 })).toBe(value));

test.each([
  'x +',
  '(x',
  'x y',
  'nope(x)',
  'constructor.constructor("1")()',
  'y',
  `${'('.repeat(5000)}x${')'.repeat(5000)}`,
])('faulty formula %# is refused, with a position', (text) =>
  expect(() => parse(text, ['x'])).toThrow(expect.objectContaining({ position: expect.any(Number) })),
);

const { smooth } = fc.letrec((tie) => ({
  smooth: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('x', 'y', '0.7'),
    fc.tuple(tie('smooth'), fc.constantFrom('+', '-', '*'), tie('smooth')).map((parts) => `(${parts.join(' ')})`),
    fc
      .tuple(
        fc.constantFrom(
          'log(2 + #^2)',
          'sqrt(1 + #^2)',
          'exp(-#^2)',
          'tanh(#)',
          'asinh(#)',
          'ndtr(#)',
          'x / (2 + #^2)',
          'y^tanh(#)',
        ),
        tie('smooth'),
      )
      .map(([outer, inner]) => `(${outer.replace('#', inner)})`),
  ),
}));

test('first and second derivatives equal finite differences', () =>
  fc.assert(
    fc.property(smooth, (text) => {
      for (const expression of [parse(text), derivative(parse(text), 'y')]) {
        const at = (x) => evaluate(expression, { x, y: 1.3 });
        expect(evaluate(derivative(expression, 'x'), { x: 0.6, y: 1.3 })).toBeCloseTo(
          (at(0.60001) - at(0.59999)) / 2e-5,
          5,
        );
      }
    }),
    { seed: 1, numRuns: 200 },
  ));

test('columns evaluate as single points do', () =>
  fc.assert(
    fc.property(smooth, (text) => {
      const xs = Float64Array.from({ length: 700 }, (_, i) => i / 500);
      const [values] = new Program([parse(text)], ['x', 'y']).evaluateColumns([xs, 1.3], xs.length);
      for (const i of [0, 255, 256, 699])
        expect(values[i]).toBeCloseTo(evaluate(parse(text), { x: xs[i], y: 1.3 }), 12);
    }),
    { seed: 2, numRuns: 50 },
  ));

test.each(['log(x / 3)', '2 - 1 / x', 'sinh(0.8 * asinh(x - 1) + 0.2)', 'ndtri(x / 4)', '2^x', 'x^0.3'])(
  '%s is inverted',
  (text) => {
    const value = evaluate(parse(text), { x: 1.7 });
    expect(evaluate(invert(parse(text), 'x', variable('u')), { u: value })).toBeCloseTo(1.7, 11);
  },
);
