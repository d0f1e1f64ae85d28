import { fileError } from '../../errors';
import { type Band, BEAM_UNIT, type Experiment } from '../../likelihoods/bandpowers/experiment';
import { range, scaled, submatrix, sum } from '../../numerics/matrix';
import { baseName, type FileSet, readText, type SourceFile, splitLines } from '../files';
import { parseNumber } from '../text/decimal';
import { assertBinCount, positiveFactor, symmetrised } from '../text/matrices';
import { assertLogNormal, identifier, readWindow, standardWeight } from './windows';

const BLOCKS = ['TT', 'EE', 'BB', 'EB', 'TE', 'TB'];
export const CMB_MICROKELVIN = 2.725e6;

/** A cursor over a file that is read by position. Empty lines are passed over. */
class Lines {
  private readonly lines: { text: string; line: number }[];
  private next = 0;

  constructor(
    private readonly path: string,
    text: string,
  ) {
    this.lines = splitLines(text)
      .map((line, i) => ({ text: line.trim(), line: i + 1 }))
      .filter((line) => line.text);
  }

  accept(keyword: string): boolean {
    return this.lines[this.next]?.text.toUpperCase() === keyword && ++this.next > 0;
  }

  text(what: string): string {
    if (this.next === this.lines.length) throw fileError(this.path, `ends before ${what}`);
    return this.lines[this.next++].text;
  }

  error(cause: string) {
    return fileError(this.path, cause, this.lines[this.next - 1].line);
  }

  /** The first `length` numbers of the next line; without a length, all of them. */
  numbers(what: string, length?: number): number[] {
    const values = this.text(what)
      .split(/[\s,]+/)
      .filter(Boolean)
      .slice(0, length)
      .map(parseNumber);
    if (values.length < (length ?? 1) || !values.every(Number.isFinite))
      throw this.error(`expected ${length ? `${length} numbers for ` : ''}${what}`);
    return values as number[];
  }
}

/** CosmoMC's `.newdat`. */
export async function readNewdat(file: SourceFile, set: FileSet): Promise<Experiment> {
  const { path } = file;
  const lines = new Lines(path, await readText(file));
  const covarianceUnit = lines.accept('FISHER_T_CMB') ? CMB_MICROKELVIN ** 4 : 1;
  const stem = lines.text('the window name');
  const counts = lines.numbers('the band counts', BLOCKS.length);
  if (!counts.every((count) => Number.isInteger(count) && count >= 0))
    throw lines.error('band counts must be whole numbers');
  const size = sum(counts);
  assertBinCount(path, size);
  const selection = lines.accept('BAND_SELECTION')
    ? BLOCKS.map((type) => lines.numbers(`the ${type} selection`, 2))
    : counts.map((count) => [1, count]);
  const [calibrated, factor, calibrationError] = lines.numbers('the calibration', 3);
  const [beamKind, fwhm, fwhmError] = lines.numbers('the beam', 3);
  const [form] = lines.numbers('the likelihood type', 1);
  if (![0, 1, 2].includes(form)) throw lines.error(`likelihood type ${form} is not supported`);

  const chosen = new Map<number, Omit<Band, 'windows'>>();
  BLOCKS.forEach((type, block) => {
    if (counts[block] === 0) return;
    lines.text(`the ${type} label`);
    const [first, last] = selection[block];
    for (const i of range(1, counts[block] + 1)) {
      const [, value, below, above, offset, low, high, ...rest] = lines.numbers(
        `${type} band ${i}`,
        7 + Number(form === 2) + Number(beamKind === 2),
      );
      const ell = (low + high) / 2;
      const beamErrors = [0, Math.abs(Math.expm1(-2 * ell * (ell + 1) * BEAM_UNIT * fwhm * fwhmError)), rest.at(-1)];
      if (first === 0 || i < first || i > last) continue;
      chosen.set(sum(counts.slice(0, block)) + i - 1, {
        type,
        value: value * factor ** 2,
        error: ((below + above) / 2) * factor ** 2,
        offset: (form === 2 ? rest[0] : form) ? offset * factor ** 2 : Number.NaN,
        beamError: beamErrors[beamKind] ?? 0,
      });
    }
    for (let i = 0; i < counts[block]; i++) lines.text(`the ${type} correlation matrix`);
  });
  if (chosen.size === 0) throw fileError(path, 'selects no band');

  const entries: number[] = [];
  while (entries.length < size * size) for (const value of lines.numbers('the covariance matrix')) entries.push(value);
  const whole = symmetrised(path, Float64Array.from(entries.slice(0, size * size)), size);
  const covariance = scaled(submatrix(whole, [...chosen.keys()]), covarianceUnit * factor ** 4);
  positiveFactor(path, covariance);

  const bands: Band[] = [];
  for (const [index, band] of chosen) {
    bands.push({
      ...band,
      windows: await readWindow(set.requireBeside(path, `windows/${stem}${index + 1}`), standardWeight),
    });
  }
  assertLogNormal(path, bands);
  const title = baseName(path).replace(/\.[^.]*$/, '');
  return {
    kind: 'experiment',
    name: identifier(title),
    survey: identifier(title).toLowerCase(),
    title,
    bands,
    covariance,
    calibrationError: calibrated ? calibrationError : 0,
    notices: [],
  };
}
