import { InputError } from '../errors';
import { type Expression, folder, OPERATIONS } from './expression';

/** Rows evaluated together: enough to hide the interpreter, few enough to stay in cache. */
const LANES = 256;
const CODES = Object.keys(OPERATIONS);
const [ADD, SUBTRACT, MULTIPLY, DIVIDE] = ['+', '-', '*', '/'].map((operator) => CODES.indexOf(operator));
const FUNCTIONS: ((a: number, b: number) => number)[] = Object.values(OPERATIONS);

/** Expressions flattened to one list of instructions, in which equal subexpressions are computed once. */
export class Program {
  /** Four numbers an instruction: operation, result, and two operands. The inputs are the first registers. */
  private readonly code: Int32Array;
  private readonly results: Int32Array;
  private readonly registers: Float64Array;

  constructor(
    expressions: readonly Expression[],
    readonly inputs: readonly string[],
  ) {
    const initial = inputs.map(() => 0);
    const code: number[] = [];
    const known = new Map<string, number>();
    const registerOf = folder<number>((node, operands) => {
      if (node.kind === 'name') {
        if (!inputs.includes(node.name)) throw new InputError(`There is no parameter “${node.name}”`);
        return inputs.indexOf(node.name);
      }
      const key = node.kind === 'number' ? `${node.value}` : `${node.operator} ${operands.join()}`;
      let register = known.get(key);
      if (register === undefined) {
        register = initial.push(node.kind === 'number' ? node.value : 0) - 1;
        known.set(key, register);
        if (node.kind === 'call')
          code.push(CODES.indexOf(node.operator), register, operands[0], operands[1] ?? operands[0]);
      }
      return register;
    });
    this.results = Int32Array.from(expressions, (expression) => registerOf(expression));
    this.code = Int32Array.from(code);
    this.registers = Float64Array.from(initial);
  }

  private execute(r: Float64Array, lanes: number): void {
    const { code } = this;
    for (let p = 0; p < code.length; p += 4) {
      const operation = code[p];
      const c = code[p + 1] * lanes;
      const a = code[p + 2] * lanes;
      const b = code[p + 3] * lanes;
      if (operation === MULTIPLY) for (let i = 0; i < lanes; i++) r[c + i] = r[a + i] * r[b + i];
      else if (operation === ADD) for (let i = 0; i < lanes; i++) r[c + i] = r[a + i] + r[b + i];
      else if (operation === SUBTRACT) for (let i = 0; i < lanes; i++) r[c + i] = r[a + i] - r[b + i];
      else if (operation === DIVIDE) for (let i = 0; i < lanes; i++) r[c + i] = r[a + i] / r[b + i];
      else for (let i = 0; i < lanes; i++) r[c + i] = FUNCTIONS[operation](r[a + i], r[b + i]);
    }
  }

  /** The expressions' values at one point, given in the order of `inputs`. */
  evaluate(point: ArrayLike<number>, result: Float64Array = new Float64Array(this.results.length)): Float64Array {
    const { registers, results } = this;
    for (let i = 0; i < this.inputs.length; i++) registers[i] = point[i];
    this.execute(registers, 1);
    for (let i = 0; i < results.length; i++) result[i] = registers[results[i]];
    return result;
  }

  /** A column for each expression. An input is a column, or one number for all rows. */
  evaluateColumns(columns: readonly (Float64Array | number)[], rows: number): Float64Array[] {
    if (rows === 1)
      return Array.from(
        this.evaluate(columns.map((input) => (typeof input === 'number' ? input : input[0]))),
        (value) => Float64Array.of(value),
      );
    const registers = new Float64Array(this.registers.length * LANES);
    this.registers.forEach((value, i) => {
      const input = columns[i];
      registers.fill(typeof input === 'number' ? input : value, i * LANES, (i + 1) * LANES);
    });
    const results = Array.from(this.results, () => new Float64Array(rows));
    for (let start = 0; start < rows; start += LANES) {
      const length = Math.min(LANES, rows - start);
      columns.forEach((input, i) => {
        if (typeof input !== 'number') registers.set(input.subarray(start, start + length), i * LANES);
      });
      this.execute(registers, LANES);
      this.results.forEach((register, i) => {
        results[i].set(registers.subarray(register * LANES, register * LANES + length), start);
      });
    }
    return results;
  }
}

/** The value of an expression whose names all have values. */
export function evaluate(expression: Expression, values: Readonly<Record<string, number>>): number {
  return new Program([expression], Object.keys(values)).evaluate(Object.values(values))[0];
}
