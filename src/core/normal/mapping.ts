import type { Parameter } from '../chains/chain';
import { type Cut, insideAll, isBounded } from '../formula/cut';
import { type Expression, namesIn, substitute, variable } from '../formula/expression';
import { invert } from '../formula/invert';
import { logJacobianOf } from '../formula/jacobian';
import { type Definitions, formula, resolve } from '../formula/parse';
import { Program } from '../formula/program';
import { extent } from '../numerics/matrix';
import { once } from '../numerics/once';
import { newtonInverse } from './newton-inverse';

/** An invertible change of parameters, as plain data. */
export interface ParameterMap {
  /** How it was chosen: none, typed, auto, or one of the papers' maps. */
  kind: string;
  /** The original parameters, with their bounds. */
  parameters: Parameter[];
  /** As many again. Each is an original parameter, or is defined in `forward`. */
  normal: { name: string; label: string }[];
  forward: Definitions;
  /** Defines the original parameters from the normal ones. Without it, the map is inverted as it stands. */
  inverse?: Definitions;
  /** Other names that `forward` defines and that are worth plotting. Their bounds are cuts of the prior. */
  derived: Parameter[];
  /** A typical point, in the original parameters, from which a numerical inverse starts. */
  centre: number[];
}

/** A map made ready to evaluate. */
export class Mapping {
  readonly names: string[];
  /** Every name that the map knows, as an expression of the original parameters. */
  readonly quantities: Map<string, Expression>;
  readonly normal: Expression[];
  readonly cuts: Cut[];

  constructor(readonly map: ParameterMap) {
    this.names = map.parameters.map(({ name }) => name);
    const identities = this.names.map((name) => [name, variable(name)] as const);
    const defined = resolve(map.forward, identities);
    this.normal = map.normal.map(({ name }) => defined.get(name) ?? variable(name));
    this.quantities = new Map([...defined, ...identities]);
    this.cuts = [...map.parameters, ...map.derived].filter(isBounded).map(({ name, lower, upper }) => ({
      name,
      lower,
      upper,
      expression: this.quantities.get(name) ?? variable(name),
    }));
  }

  /** The normal parameters, each with the bounds that follow from those of a lone original parameter. */
  normalParameters(): Parameter[] {
    const known = [...this.map.parameters, ...this.map.derived];
    return this.map.normal.map(({ name, label }, k) => {
      const same = known.find((parameter) => parameter.name === name);
      const [only, second] = namesIn(this.normal[k]);
      const source = known.find((parameter) => parameter.name === only);
      if (same || second !== undefined || !source)
        return same ?? { name, label, derived: false, lower: -Infinity, upper: Infinity };
      const program = new Program([this.normal[k]], [only]);
      const centre = this.map.centre[this.names.indexOf(only)];
      const middle = program.evaluate([centre])[0];
      const ends = [source.lower, source.upper].map((bound) => program.evaluate([bound])[0]);
      const [least, most] = extent(ends);
      return {
        name,
        label,
        derived: false,
        lower: least < middle ? least : -Infinity,
        upper: most > middle ? most : Infinity,
      };
    });
  }

  /** ln |∂normal/∂original|. */
  readonly logJacobian = once(() =>
    logJacobianOf(this.normal, this.names, Object.fromEntries(this.names.map((name, k) => [name, this.map.centre[k]]))),
  );

  /** The original parameters as expressions of `#0`, `#1`, …, the normal ones. Nothing if there is no closed form. */
  private readonly closedInverse = once((): Expression[] | undefined => {
    const slots = this.map.normal.map(({ name }, k) => [name, variable(`#${k}`)] as const);
    if (this.map.inverse) {
      const resolved = resolve(this.map.inverse, slots);
      return this.names.map((name) => resolved.get(name) ?? variable(name));
    }
    const solved = new Map<string, Expression>();
    for (let before = -1; solved.size > before; ) {
      before = solved.size;
      this.normal.forEach((expression, k) => {
        const [unknown, second] = namesIn(expression).filter((name) => !solved.has(name));
        const solution = unknown !== undefined && second === undefined && invert(expression, unknown, slots[k][1]);
        if (solution) solved.set(unknown, substitute(solution, solved));
      });
    }
    if (solved.size < this.names.length) return undefined;
    const solutions = this.names.map((name) => solved.get(name) as Expression);
    // An even power may have been undone on the wrong branch.
    const back = new Program(
      solutions,
      slots.map((_, k) => `#${k}`),
    ).evaluate(new Program(this.normal, this.names).evaluate(this.map.centre));
    return this.map.centre.every((value, k) => Math.abs(back[k] - value) <= 1e-6 * Math.abs(value) + 1e-12)
      ? solutions
      : undefined;
  });

  private readonly programs = once(() => {
    const slots = this.names.map((_, k) => `#${k}`);
    const closed = this.closedInverse();
    // A normal point that no original one maps to shows as a failure to come back.
    const returns = this.map.inverse
      ? []
      : this.normal
          .filter(({ kind }) => kind === 'call')
          .map((expression) => {
            const slot = slots[this.normal.indexOf(expression)];
            const scale =
              Math.abs(new Program([expression], this.names).evaluate(this.map.centre)[0]) +
              (this.map.kind === 'auto' ? 1 : 0);
            return formula`abs(${expression} - ${slot}) <= 1e-6 * (abs(${slot}) + ${scale})`;
          });
    const inside = returns.reduce((all, factor) => formula`${all} * ${factor}`, insideAll(this.cuts));
    return { inverse: closed && new Program(closed, slots), inside: new Program([inside], [...this.names, ...slots]) };
  });

  /** The original parameters of one normal point, unchecked. */
  backOne(normal: Float64Array, result: Float64Array): void {
    const { inverse } = this.programs();
    if (inverse) inverse.evaluate(normal, result);
    else result.set(this.back(Array.from(normal, (value) => Float64Array.of(value))).columns.map(([value]) => value));
  }

  /** The original parameters of normal points, and 1 for each point that has some and passes the cuts. */
  back(normal: Float64Array[]): { columns: Float64Array[]; inside: Float64Array } {
    const rows = normal[0].length;
    const { inverse, inside } = this.programs();
    const columns =
      inverse?.evaluateColumns(normal, rows) ?? newtonInverse(this.normal, this.names, this.map.centre, normal);
    const [mask] = inside.evaluateColumns([...columns, ...normal], rows);
    for (const values of columns) for (let i = 0; i < rows; i++) if (!Number.isFinite(values[i])) mask[i] = 0;
    return { columns, inside: mask };
  }
}
