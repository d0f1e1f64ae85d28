import { stringify } from 'yaml';
import { InputError } from '../../errors';
import { derivative } from '../../formula/derivative';
import { type Expression, namesIn } from '../../formula/expression';
import { evaluate } from '../../formula/program';
import type { BandPowers, Step } from '../../likelihoods/bandpowers/band-powers';
import type { Prior } from '../../likelihoods/prior';
import { column, type Matrix, range, row } from '../../numerics/matrix';
import { FIRST_MULTIPOLE } from '../../theory/theory';
import { type OutputFile, textFile } from '../chains/write';
import { provenanceLine } from '../provenance-line';
import { LITE_DESCRIPTION, LITE_MARK, PROVENANCE_MARK } from './lite-files';

export const matrixText = (matrix: Matrix) =>
  range(0, matrix.rows)
    .map((i) => `${row(matrix, i).join(' ')}\n`)
    .join('');

export function windowFile(spectrum: string, windows: Matrix): OutputFile {
  const text = () => [
    range(0, windows.cols)
      .map((k) => `${k + FIRST_MULTIPOLE} ${column(windows, k).join(' ')}\n`)
      .join(''),
  ];
  return { suffix: `windows/${spectrum.replace(' ', '_')}_window_functions.txt`, text };
}

/** A product of powers of parameters, as the names that multiply and the names that divide, each as often as its power. */
function factorise(factor: Expression): [string[], string[]] {
  const names = namesIn(factor);
  const ones = Object.fromEntries(names.map((name) => [name, 1]));
  const repeated = (sign: number) =>
    names.flatMap((name) => range(0, sign * Math.round(evaluate(derivative(factor, name), ones))).map(() => name));
  return [repeated(1), repeated(-1)];
}

function modulesOf(step: Step): object[] {
  const descriptor = step.label;
  if (step.kind === 'slope' && step.coefficient.kind === 'number') {
    return [{ Module: 'common.AberrationCorrection', descriptor, aberration_coefficient: -step.coefficient.value }];
  }
  if (step.kind !== 'multiply') throw new InputError(`${descriptor} cannot be written as a candl module`);
  return [true, false].flatMap((inverse) => {
    const lists = [...step.factors]
      .map(([name, factor]) => [name, factorise(factor)[inverse ? 0 : 1]] as const)
      .filter(([, names]) => names.length);
    return lists.length
      ? {
          Module: 'common.CalibrationAuto',
          descriptor,
          spec_param_dict: Object.fromEntries(lists),
          ...(inverse && { inverse_calibration: true }),
        }
      : [];
  });
}

function priorEntry({ quantities, centre, covariance }: Prior, file: string) {
  const names = namesIn(...quantities);
  if (!quantities.every(({ kind }) => kind === 'name'))
    throw new InputError(`candl has no prior on a formula of ${names.join(', ')}`);
  return names.length > 1
    ? {
        entry: { par_names: names, central_value: centre, prior_covariance: file },
        files: [textFile(file, matrixText(covariance))],
      }
    : { entry: { par_names: names[0], central_value: centre[0], prior_std: Math.sqrt(covariance.data[0]) }, files: [] };
}

/** A lite likelihood as a folder that candl loads. Its warnings head the band powers, where our reader finds them again. */
export function candlFiles({ name, blocks, steps, noise, priors, notices, provenance }: BandPowers): OutputFile[] {
  const remarks = [LITE_MARK, ...notices.map(({ text }) => text)]
    .map((text) => `# ${text.replace(/[^ -~]+/g, ' ')}\n`)
    .join('');
  const record = provenance ? `${PROVENANCE_MARK}${provenanceLine(provenance)}\n` : '';
  const written = priors.map((prior, k) => priorEntry(prior, `prior_covariance_${k + 1}.txt`));
  const description = {
    name,
    likelihood_form: 'gaussian',
    feedback: false,
    band_power_file: 'band_powers.txt',
    covariance_file: 'covariance.txt',
    window_functions_folder: 'windows/',
    spectra_info: blocks.map((block) => ({ [block.name]: block.ells.length })),
    data_model: steps.flatMap(modulesOf),
    priors: written.map(({ entry }) => entry),
  };
  return [
    textFile(LITE_DESCRIPTION, remarks + stringify(description, { aliasDuplicateObjects: false }) + record),
    textFile('band_powers.txt', `${remarks}${noise.data.join('\n')}\n`),
    textFile('covariance.txt', matrixText(noise.covariance)),
    ...written.flatMap(({ files }) => files),
    ...blocks.map((block) => windowFile(block.name, block.signals[0].windows)),
  ];
}
