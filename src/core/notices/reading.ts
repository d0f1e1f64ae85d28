// Notices about reading files.
import { count, listed } from '../errors';
import { info, warning } from './wording';

export const READING_NOTICES = {
  'link-not-served': warning(
    ({ path }: { path: string }) => `${path}: is a link that leads out of the folder, so it is not served.`,
  ),
  'arrays-joined': info(
    ({ arrays }: { arrays: number }) => `${arrays} arrays of equal length are read as columns of one chain.`,
  ),
  'not-draws': info(
    ({ names }: { names: string[] }) => `Left out, as not numbers by chain and draw: ${names.join(', ')}.`,
  ),
  'not-numbers': info(({ names }: { names: string[] }) => `Left out, as not real numbers: ${names.join(', ')}.`),
  'weights-from-contours': info(
    ({ logZ }: { logZ: number }) =>
      `Weights are computed from the birth and death contours, which give ln Z = ${logZ.toFixed(2)}.`,
  ),
  'parameters-loaded': info(
    ({ loaded, all }: { loaded: number; all: number }) => `${loaded} of the ${all} parameters were loaded.`,
  ),
  'no-post-settings': warning(
    ({ file }: { file: string }) =>
      `${file} is missing, so it is unknown whether post-processing has removed the burn-in.`,
  ),
  'pipeline-failed': info(
    ({ rows }: { rows: number }) => `${count(rows, 'row')} at which the pipeline failed have no weight.`,
  ),
  'no-nsample': warning(() => 'There is no #nsample line, so the run may be unfinished and may hold superseded rows.'),
  'superseded-rows': info(
    ({ rows }: { rows: number }) => `${count(rows, 'row')} from earlier stages left out, as #nsample says.`,
  ),
  'prior-draws': info(() => 'The rows are draws from the prior, weighted by their likelihood.'),
  'unweighted-parent': info(() => 'The parent of this importance run had no weights, so it is taken to be raw MCMC.'),
  'no-log-prob': warning(({ rows }: { rows: number }) => `${count(rows, 'row')} with no finite log_prob left out.`),
  'no-paramnames': info(
    ({ root }: { root: string }) => `There is no ${root}.paramnames, so the parameters are named p0, p1, …`,
  ),
  'no-ranges': info(({ root }: { root: string }) => `There is no ${root}.ranges, so no prior bounds are applied.`),
  'read-as-nested': info(() => 'Fractional weights in order of likelihood: read as nested samples.'),
  'several-groups': warning(
    ({ groups, group }: { groups: string[]; group: string }) =>
      `The file holds the runs ${groups.join(', ')}; “${group}” is shown.`,
  ),
  'continued-chain': info(
    ({ parent, child }: { parent: string; child: string }) => `${parent} is left out: ${child} continues it.`,
  ),
  'scales-applied': info(() => 'Values are multiplied by the scales in log.param, so they are physical.'),
  'zero-probability': warning(({ rows }: { rows: number }) => `${count(rows, 'row')} of zero probability left out.`),
  'thinned-on-load': info(({ unit, every }: { unit: string; every: number }) => `One ${unit} in ${every} was loaded.`),
  'chain-numbers': info(({ numbers }: { numbers: string }) => `The chains are numbered: ${numbers}.`),
  cooled: info(
    ({ temperature }: { temperature: number }) =>
      `The run was heated to T = ${temperature}; its weights are corrected to T = 1.`,
  ),
  divergences: warning(
    ({ transitions }: { transitions: number }) =>
      `${count(transitions, 'divergent transition')}, kept: the sampler may have missed part of the posterior.`,
  ),
  'upside-down': warning(
    ({ column }: { column: string }) =>
      `“${column}” is lowest in the middle, as −ln L would be. If it is that, say so (--minus-log-like).`,
  ),
  'wider-than-likelihood': warning(
    ({ column }: { column: string }) =>
      `The rows are spread much wider than “${column}” allows: they may hold a burn-in, or be a scan and not samples. They are not weighted by it.`,
  ),
  'grid-without-likelihood': warning(
    () =>
      'The rows lie on a grid, but no column is known to be its likelihood, so every node counts equally. Choose one.',
  ),
  'column-of-words': info(({ name }: { name: string }) => `The column “${name}” holds words, and is left out.`),
  'no-results-file': info(({ file }: { file: string }) => `There is no ${file}, so the parameters are named p0, p1, …`),
  'passed-over': info(
    ({ paths }: { paths: string[] }) =>
      `Not read, though they may be chains: ${listed(paths)}. Give one alone to read it.`,
  ),
  'merged-copy': info(
    ({ paths }: { paths: string[] }) =>
      `Not read, as a merged copy of the numbered chains beside it: ${listed(paths)}.`,
  ),
  'gzipped-copy': info(
    ({ paths }: { paths: string[] }) => `Read in place of a gzipped file of the same name: ${listed(paths)}.`,
  ),
  'lite-inside': info(
    ({ paths }: { paths: string[] }) =>
      `Not read, as made from the data set around it: ${listed(paths)}. Give its own folder to read it.`,
  ),
  'not-understood': info(
    ({ paths }: { paths: string[] }) => `Not read, as no chain, band powers or fit: ${listed(paths)}.`,
  ),
  'half-written': warning(
    ({ file, lines, numbers }: { file: string; lines: number; numbers: string }) =>
      `${file}: dropped ${count(lines, 'half-written line')} (${numbers}).`,
  ),
  'empty-chain': warning(({ file }: { file: string }) => `${file} holds no rows and is left out.`),
  unreadable: warning(({ message }: { message: string; line?: number; missing?: string }) => message),
  'no-cobaya-settings': warning(
    ({ file, input }: { file: string; input: boolean }) =>
      `${file} is missing, so bounds, labels and which parameters are derived ${input ? 'are known only as far as the input file states them' : 'are unknown'}.`,
  ),
  grid: info(
    ({ shape, weighted }: { shape: string; weighted: boolean }) =>
      `The rows are a grid, of ${shape}${weighted ? '' : ', weighted by their likelihood'}.`,
  ),
  evidence: info(
    ({ logZ, error }: { logZ: number; error?: number }) =>
      `ln Z = ${logZ.toFixed(2)}${error === undefined ? '' : ` ± ${error.toFixed(2)}`}, from the sampler.`,
  ),
  'column-roles': info(
    ({ roles, grid }: { roles: string[]; grid: boolean }) =>
      `${roles.join('; ')}.${grid ? '' : ' A table states no prior bounds.'}`,
  ),
  'stored-warning': warning(({ text }: { text: string }) => text),
  'stored-remark': info(({ text }: { text: string }) => text),
};
