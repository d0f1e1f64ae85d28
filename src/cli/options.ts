import { type Command, InvalidArgumentError, Option } from 'commander';
import { AXES, CHAIN_FORMATS } from '../api/files';

function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError(`“${text}” is not a number.`);
  return Number(text);
}

export const whole =
  (least: number, most = 2 ** 31 - 1) =>
  (text: string) => {
    const value = number(text);
    if (!Number.isInteger(value) || value < least || value > most)
      throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
    return value;
  };

function fraction(text: string): number {
  const value = number(text);
  if (!(value >= 0 && value < 1)) throw new InvalidArgumentError('Give a fraction from 0 up to 1, such as 0.3.');
  return value;
}

/** Commas inside brackets, as in m[2,3], are part of a name. */
export const names = (text: string) =>
  text
    .split(/,(?![^[]*\])/)
    .map((name) => name.trim())
    .filter(Boolean);

export const verbatim = (text: string, earlier: string[] = []) => [...earlier, text];

export const listed = (text: string, earlier: string[] = []) => [...earlier, ...names(text)];

const named =
  <T>(shape: string, parse: (text: string) => T) =>
  (text: string, earlier: [string, T][] = []): [string, T][] => {
    const [, name, value] = /^\s*([^=]+?)\s*=(.+)$/.exec(text) ?? [];
    if (!name) throw new InvalidArgumentError(`Write it as ${shape}.`);
    if (earlier.some(([other]) => other === name)) throw new InvalidArgumentError(`${name} is given twice.`);
    return [...earlier, [name, parse(value)]];
  };

function pairOf(text: string, shape: string): string[] {
  const parts = text.split(',');
  if (parts.length !== 2) throw new InvalidArgumentError(`Write it as ${shape}.`);
  return parts;
}

export const values = named('name=value', number);

export const gaussians = named('name=mean,sd', (text) => {
  if (text === 'none') return null;
  const [mean, sd] = pairOf(text, 'name=mean,sd').map(number);
  if (sd < 0) throw new InvalidArgumentError('A width cannot be negative.');
  return { mean, sd };
});

export const bounds = named('name=lower,upper', (text) =>
  pairOf(text, 'name=lower,upper').map((edge) => (/^\s*N?\s*$/.test(edge) ? null : number(edge))),
);

export function withChainOptions(command: Command): Command {
  return command
    .option(
      '--burn-in <fraction>',
      'share of each chain to drop (default: what is right for the kind of file)',
      fraction,
    )
    .optionsGroup('Reading:')
    .addOption(
      new Option('--format <format>', 'how to read the files, where they do not say').choices(
        Object.keys(CHAIN_FORMATS),
      ),
    )
    .option('--weight <column>', 'a table’s weight column, or none')
    .addOption(new Option('--log-weight <column>', 'a table’s column of ln weight').conflicts('weight'))
    .option('--log-like <column>', 'a table’s column of ln L, or none')
    .addOption(new Option('--minus-log-like <column>', 'a table’s column of −ln L').conflicts('logLike'))
    .addOption(new Option('--chi2 <column>', 'a table’s column of −2 ln L').conflicts(['logLike', 'minusLogLike']))
    .option('--chain-column <column>', 'a table’s column that tells its chains apart, or none')
    .addOption(new Option('--axes <order>', 'the order of a three-dimensional array').choices(AXES))
    .option('--group <name>', 'the run to read from an HDF5 file')
    .option('--load-every <n>', 'load one row in n, for a chain too large to hold', whole(1))
    .option('--load-only <a,b>', 'load only these parameters', names)
    .option('--model <model>', 'the model that it was run in, where its files do not say')
    .optionsGroup('Changing the samples:')
    .option(
      '--derive <name=formula>',
      'add a parameter (repeatable)',
      named('name=formula', (text) => text),
    )
    .option('--bound <name=lower,upper>', 'state a prior’s bounds; leave one out for none (repeatable)', bounds)
    .option('--cut <formula>', 'keep the rows where this holds')
    .option('--reweight <formula>', 'multiply weights by the exponential of this')
    .option('--leave-out <n,m>', 'leave out these chains, by their numbers', (text) => names(text).map(whole(0)))
    .option('--thin <n>', 'keep one step in n', whole(1))
    .optionsGroup('Options:');
}
