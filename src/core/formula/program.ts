import { InputError } from '../errors';
import { once } from '../numerics/once';
import { type Expression, folder, isConstant, OPERATIONS } from './expression';

/** Rows evaluated together: enough to hide the interpreter, few enough to stay in cache. */
const LANES = 128;
const CODES = Object.keys(OPERATIONS);
const [ADD, SUBTRACT, MULTIPLY, DIVIDE] = ['+', '-', '*', '/'].map((operator) => CODES.indexOf(operator));
const FUNCTIONS: ((a: number, b: number) => number)[] = Object.values(OPERATIONS);

/** Expressions flattened to one list of instructions, in which equal subexpressions are computed once. */
export class Program {
  /** Four numbers an instruction: operation, result, and two operands. The inputs are the first registers. */
  private readonly code: Int32Array;
  private readonly results: Int32Array;
  private readonly registers: Float64Array;
  private readonly constants: number[] = [];

  constructor(
    expressions: readonly Expression[],
    readonly inputs: readonly string[],
  ) {
    const initial = inputs.map(() => 0);
    const code: number[] = [];
    const known = new Map<string, number>();
    const allocate = (key: string, fill: (register: number) => void) => {
      if (!known.has(key)) {
        known.set(key, initial.push(0) - 1);
        fill(initial.length - 1);
      }
      return known.get(key) as number;
    };
    const instruction = (operator: string, a: number, b = a) =>
      allocate(`${operator} ${a} ${b}`, (register) => code.push(CODES.indexOf(operator), register, a, b));
    const registerOf = folder<number>((node, [a, b]) => {
      if (node.kind === 'name') {
        if (!inputs.includes(node.name)) throw new InputError(`There is no parameter “${node.name}”`);
        return inputs.indexOf(node.name);
      }
      if (node.kind === 'number') {
        return allocate(`${node.value}`, (register) => {
          initial[register] = node.value;
          this.constants.push(register);
        });
      }
      // A general power costs as much as thirty multiplications.
      if (node.operator === '^' && isConstant(node.operands[1], 2)) return instruction('*', a, a);
      if (node.operator === '^' && isConstant(node.operands[1], 3)) return instruction('*', instruction('*', a, a), a);
      return instruction(node.operator, a, b);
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

  private readonly lanes = once(() => {
    const registers = new Float64Array(this.registers.length * LANES);
    for (const i of this.constants) registers.fill(this.registers[i], i * LANES, (i + 1) * LANES);
    return registers;
  });

  /** A column for each expression. An input is a column, or one number for all rows. */
  evaluateColumns(columns: readonly (Float64Array | number)[], rows: number): Float64Array[] {
    if (rows === 1)
      return Array.from(
        this.evaluate(columns.map((input) => (typeof input === 'number' ? input : input[0]))),
        (value) => Float64Array.of(value),
      );
    const registers = this.lanes();
    columns.forEach((input, i) => {
      if (typeof input === 'number') registers.fill(input, i * LANES, (i + 1) * LANES);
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
