import { fileError } from '../../errors';
import { call, constant, type Expression, variable } from '../../formula/expression';
import { formula } from '../../formula/parse';
import type { Block, Shape, Step } from '../../likelihoods/bandpowers/band-powers';
import {
  crossPower,
  dustScaling,
  type Foreground,
  geometricMean,
  powerLaw,
  templateShape,
  tszCibAmplitude,
  tszScaling,
} from '../../likelihoods/bandpowers/foregrounds';
import type { NuisanceHint } from '../../likelihoods/likelihood';
import { row } from '../../numerics/matrix';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import { validate } from '../../validate';
import { z } from '../../zod';
import { byMultipole } from '../bandpowers/windows';
import type { FileSet } from '../files';
import { readTable } from '../text/tables';

export type Frequencies = Record<string, Record<string, number>>;

/** What the modules of one data set share. */
export interface ModuleContext {
  path: string;
  set: FileSet;
  blocks: Block[];
  frequencies: Frequencies;
  hints: Map<string, NuisanceHint>;
  /** Earlier foregrounds, the first of each module, for a later one that correlates them. */
  foregrounds: Map<string, Foreground & { spectra: readonly string[] }>;
}

type WithoutLabel<T> = T extends unknown ? Omit<T, 'label'> : never;
type Built = WithoutLabel<Step>;
type Builder = (entry: unknown, context: ModuleContext, name: string) => Promise<Built> | Built;

const number = z.coerce.number();
const text = z.string();
const affected = { affected_specs: z.array(text) };
const scaled = {
  ...affected,
  amp_param: text,
  effective_frequencies: text,
  ell_ref: number.positive(),
  nu_ref: number.positive(),
};

/** Unknown keys are refused, since one that was passed over could change the model. */
function module<Keys extends z.ZodRawShape>(
  keys: Keys,
  build: (entry: z.output<z.ZodObject<Keys>>, context: ModuleContext, name: string) => Promise<Built> | Built,
): Builder {
  return (entry, context, name) =>
    build(validate(z.strictObject(keys), entry, context.path, name) as z.output<z.ZodObject<Keys>>, context, name);
}

function add(
  names: readonly string[],
  { blocks }: ModuleContext,
  shape: Shape,
  amplitudeOf: (block: Block) => Expression,
): Built {
  const chosen = blocks.filter((block) => names.includes(block.name));
  return {
    kind: 'add',
    components: new Map(chosen.map((block) => [block.name, { amplitude: amplitudeOf(block), shape }])),
  };
}

function addForeground(names: readonly string[], context: ModuleContext, name: string, foreground: Foreground): Built {
  if (!context.foregrounds.has(name)) context.foregrounds.set(name, { ...foreground, spectra: names });
  return add(names, context, foreground.shape, ({ bands }) => crossPower(foreground, bands));
}

function frequency({ frequencies, path }: ModuleContext, source: string, band: string): number {
  const value = frequencies[source]?.[band];
  if (typeof value !== 'number')
    throw fileError(path, `no effective frequency is given for “${source}” in the band ${band}`);
  return value;
}

const dustLike =
  (
    entry: { effective_frequencies: string; nu_ref: number; beta_param: string },
    temperature: number,
    context: ModuleContext,
  ) =>
  (band: string) =>
    dustScaling(frequency(context, entry.effective_frequencies, band), entry.nu_ref, entry.beta_param, temperature);

async function template(name: string, pivot: number, { set, path, blocks }: ModuleContext): Promise<Shape> {
  const file = set.requireBeside(path, name);
  const values = row(byMultipole(file.path, await readTable(file)), 0);
  const length = Math.max(...blocks.map(({ signals }) => signals[0].windows.cols));
  const atPivot = values[pivot - FIRST_MULTIPOLE];
  if (values.length < length || !atPivot)
    throw fileError(file.path, `must reach ℓ = ${length + 1}, and not be zero at ℓ = ${pivot}`);
  return templateShape(values.subarray(0, length).map((value) => value / atPivot));
}

/** `factorOf` gives a block's factor, or nothing if the block is left alone. Calibration parameters start at 1. */
function multiply(
  { blocks, hints }: ModuleContext,
  parameters: readonly string[],
  factorOf: (block: Block) => Expression | undefined,
): Built {
  for (const name of parameters) hints.set(name, { start: 1 });
  const factors = blocks.map((block) => [block.name, factorOf(block)] as const);
  return {
    kind: 'multiply',
    factors: new Map(factors.filter((entry): entry is [string, Expression] => entry[1] !== undefined)),
  };
}

const polarisation = (sign: number) =>
  module({ cal_param: text }, ({ cal_param: name }, context) =>
    multiply(context, [name], ({ type }) =>
      type === 'TE' || type === 'EE' ? formula`${name}^${sign * (type === 'EE' ? 2 : 1)}` : undefined,
    ),
  );

const scalar = (power: number) =>
  module({ cal_param: text }, ({ cal_param: name }, context) =>
    multiply(context, [name], () => formula`${name}^${power}`),
  );

/** candl's `common` transformations, by class name. */
export const MODULES = new Map<string, Builder>(
  Object.entries({
    SuperSampleLensing: module({ kappa_param: text }, (entry) => ({
      kind: 'slope',
      coefficient: formula`-${entry.kappa_param}`,
      level: 2,
    })),

    AberrationCorrection: module({ aberration_coefficient: number }, (entry) => ({
      kind: 'slope',
      coefficient: constant(-entry.aberration_coefficient),
      level: 0,
    })),

    PoissonPower: module(
      { spec_param_dict: z.record(text, text), ell_ref: number.positive() },
      ({ spec_param_dict: names, ell_ref }, context) =>
        add(Object.keys(names), context, powerLaw(ell_ref, 2), (block) => variable(names[block.name])),
    ),

    CIBClustering: module(
      { ...scaled, beta_param: text, alpha: number, T_CIB: number.positive() },
      (entry, context, name) =>
        addForeground(entry.affected_specs, context, name, {
          amplitude: entry.amp_param,
          scaling: dustLike(entry, entry.T_CIB, context),
          shape: powerLaw(entry.ell_ref, entry.alpha),
        }),
    ),

    GalacticDust: module(
      { ...scaled, alpha_param: text, beta_param: text, T_GALDUST: number.positive() },
      (entry, context, name) =>
        addForeground(entry.affected_specs, context, name, {
          amplitude: entry.amp_param,
          scaling: dustLike(entry, entry.T_GALDUST, context),
          shape: powerLaw(entry.ell_ref, formula`${entry.alpha_param} + 2`),
        }),
    ),

    tSZTemplateForeground: module({ ...scaled, template_file: text }, async (entry, context, name) =>
      addForeground(entry.affected_specs, context, name, {
        amplitude: entry.amp_param,
        scaling: (band) => tszScaling(frequency(context, entry.effective_frequencies, band), entry.nu_ref),
        shape: await template(entry.template_file, entry.ell_ref, context),
      }),
    ),

    kSZTemplateForeground: module(
      { ...affected, amp_param: text, ell_ref: number.positive(), template_file: text },
      async (entry, context) =>
        add(entry.affected_specs, context, await template(entry.template_file, entry.ell_ref, context), () =>
          variable(entry.amp_param),
        ),
    ),

    CIBtSZCorrelationGeometricMean: module(
      { ...affected, amp_param: text, link_transformation_module_CIB: text, link_transformation_module_tSZ: text },
      (entry, context, name) => {
        const [cib, tsz] = [entry.link_transformation_module_CIB, entry.link_transformation_module_tSZ].map((link) => {
          const linked = context.foregrounds.get(link);
          if (!linked) throw fileError(context.path, `${name} is linked to ${link}, which does not come before it`);
          // The correlation takes the amplitude's square root.
          context.hints.set(linked.amplitude, { lower: 0, start: 1 });
          return linked;
        });
        const spectra = entry.affected_specs.filter(
          (affected) => cib.spectra.includes(affected) && tsz.spectra.includes(affected),
        );
        const built = add(spectra, context, geometricMean(cib.shape, tsz.shape), ({ bands }) =>
          tszCibAmplitude(entry.amp_param, cib, tsz, bands),
        );
        return { ...built, needs: [cib.amplitude, tsz.amplitude] };
      },
    ),

    CalibrationCross: module(
      { spec_param_dict: z.record(text, z.array(text).length(4)) },
      ({ spec_param_dict: names }, context) =>
        multiply(context, Object.values(names).flat(), ({ name }) => {
          const [p, q, r, s] = names[name] ?? [];
          return p === undefined ? undefined : formula`2 / (${p} * ${q} + ${r} * ${s})`;
        }),
    ),

    CalibrationAuto: module(
      {
        spec_param_dict: z.record(text, z.array(text)),
        inverse_calibration: z.boolean().default(false),
      },
      ({ spec_param_dict: names, inverse_calibration: inverse }, context) =>
        multiply(context, Object.values(names).flat(), ({ name }) =>
          names[name]?.reduce(
            (factor, factorName) => call(inverse ? '*' : '/', factor, variable(factorName)),
            constant(1),
          ),
        ),
    ),

    CalibrationSingleScalar: scalar(-1),
    CalibrationSingleScalarSquared: scalar(-2),
    PolarisationCalibration: polarisation(1),
    PolarisationCalibrationDivision: polarisation(-1),
  }),
);
