import type { ChainTable, Parameter } from '../chains/chain';
import { keyOf } from '../chains/quantities';
import { insideAll } from '../formula/cut';
import { Program } from '../formula/program';
import { vector } from '../numerics/matrix';
import type { Theory, Values } from '../theory/theory';

const find = (parameters: readonly Parameter[], wanted: Pick<Parameter, 'name' | 'quantity'>) =>
  parameters.findIndex((parameter) => keyOf(parameter) === keyOf(wanted));

/** Adds the model's derived parameters that the table lacks. They are NaN in rows beyond the emulator's range. */
export function withEmulated(table: ChainTable, theory: Theory, held: Values): ChainTable {
  const { free, derived } = theory.model;
  const rows = table.weights.length;
  const columnOf = (wanted: Pick<Parameter, 'name' | 'quantity'>) => {
    const index = find(table.parameters, wanted);
    const factor = (table.parameters[index]?.quantity?.scale ?? 1) / (wanted.quantity?.scale ?? 1);
    return table.columns[index]?.map((value) => value * factor);
  };
  const names = free.map(({ name }) => name);
  const columns: Float64Array[] = free.map(
    (parameter) => columnOf(parameter) ?? vector(rows, () => held[parameter.name] ?? parameter.start),
  );
  const angle = free.findIndex((parameter) => find(table.parameters, parameter) < 0 && !(parameter.name in held));
  if (angle >= 0) columns[angle] = theory.anglesFor(columnOf({ name: 'H0' }), columns);
  const added = derived.filter(
    (parameter) =>
      find(table.parameters, parameter) < 0 && !table.parameters.some(({ name }) => name === parameter.name),
  );
  const prediction = theory.bind([]);
  const [inside, ...values] = new Program(
    [insideAll(theory.range), ...added.map(({ name }) => prediction.quantity(name))],
    names,
  ).evaluateColumns(columns, rows);
  return {
    ...table,
    parameters: [
      ...table.parameters,
      ...added.map((parameter) => ({ ...parameter, lower: -Infinity, upper: Infinity })),
    ],
    columns: [...table.columns, ...values.map((column) => column.map((value, i) => (inside[i] ? value : Number.NaN)))],
  };
}
