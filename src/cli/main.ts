#!/usr/bin/env node
import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { MODEL_SYNTAX } from '../api/content';
import { messageOf } from '../api/notices';
import { bounds, gaussians, listed, names, values, verbatim, whole, withChainOptions } from './options';
import { tell } from './terminal';

const choice = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices).default(choices[0]);
const SELECT = [
  '--select <hint>',
  'keep or drop bins, as in “TT only” or “EE ell>2000 remove”; with several data paths, begin with “PATH:” (repeatable)',
  verbatim,
] as const;
const PRIOR = [
  '--prior <name=mean,sd>',
  'a Gaussian prior on a parameter or formula, replacing any; sd 0 fixes it; name=none removes it (repeatable)',
  gaussians,
] as const;
const SEED = ['--seed <n>', 'the random seed', whole(0)] as const;
const JSON_OUTPUT = ['--json', 'print JSON'] as const;
const FORCE = ['--force', 'replace or delete files in the output’s way, even if normalite did not write them'] as const;
const VARIANT = [
  '--variant <name>',
  'a variant of the data, such as lite or low_ell; it may begin with “PATH:” (repeatable)',
  verbatim,
] as const;

// Each command loads only the code that it runs.
const program = new Command('normalite')
  .description(
    'Explore CMB likelihoods. A path is a file, a folder, a zip or a chain root.\nWith no command, serves the app on 127.0.0.1 with the given paths loaded.',
  )
  .version(version)
  .enablePositionalOptions()
  .argument('[paths...]', 'chains, band powers, fits or a workspace')
  .option('--port <n>', 'the port (default: 7413, or the next that is free)', whole(0, 65_535))
  .option('--no-open', 'do not start a browser')
  .option('--json', 'print the address as JSON')
  .action(async (paths, options) => (await import('./commands/serve')).serve(paths, options));

withChainOptions(program.command('stats').description('constraints and convergence of a chain').argument('<path>'))
  .option('--params <a,b>', 'only these parameters', names)
  .option(...JSON_OUTPUT)
  .addOption(choice('--table <format>', 'how to print the table', ['text', 'latex', 'markdown', 'csv']))
  .option('--tests', 'add Raftery–Lewis, Heidelberger–Welch and the limits’ Monte Carlo errors')
  .option('--provenance', 'add where the chain came from')
  .option('--export <root>', 'write the chain, as changed, in GetDist’s format')
  .option(...FORCE)
  .action(async (path, options) => (await import('./commands/stats')).stats(path, options));

withChainOptions(program.command('plot').description('a triangle plot of one or more chains').argument('<paths...>'))
  .option('--params <a,b>', 'the parameters to plot', names)
  .option('--fit <file>', 'draw this normal fit as shading under the chains')
  .addOption(
    choice('--layout <layout>', 'a triangle, one 2D panel, or a grid of 1D curves', ['triangle', 'pair', 'grid']),
  )
  .option('--titles', 'quote the 68% limits over each curve')
  .addOption(choice('--columns <width>', 'the width, in a journal’s columns', ['two', 'one']))
  .requiredOption('--out <file>', 'an .svg or .pdf file')
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(async (paths, options) => (await import('./commands/plot')).plot(paths, options));

withChainOptions(
  program.command('fit').description('fit a Gaussian to a chain, in normal parameters').argument('<path>'),
)
  .option('--params <a,b>', 'the parameters to fit (default: the sampled cosmological ones)', names)
  .option(
    '--map <map>',
    'the normal parameters: none, auto, or a published map that the manual lists (default: none, or the model’s own)',
  )
  .addOption(
    new Option('--formula <formula>', 'instead, one normal parameter (repeat for each)')
      .argParser(verbatim)
      .conflicts('map'),
  )
  .option('--pairwise-only', 'keep the paper’s pairwise fit even where the prior cuts into it')
  .option('--python <file>', 'also write the fit as a NumPy module')
  .requiredOption('--out <file>', 'the fit, as JSON')
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(async (path, options) => (await import('./commands/fit')).fit(path, options));

program
  .command('draw')
  .description('draw a chain from a normal fit')
  .argument('<fit>')
  .requiredOption('--rows <n>', 'how many rows', whole(2))
  .option(...SEED)
  .option('--derived', 'add the normal parameters, and what the fit’s model derives (σ8, age)')
  .option('--model <model>', 'the model that the fit was made in, where it does not say')
  .requiredOption('--out <root>', 'the chain’s root, in GetDist’s format')
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(async (path, options) => (await import('./commands/draw')).draw(path, options));

program
  .command('spectrum')
  .description('emulated spectra: rows of ℓ TT TE EE, as D_ℓ in μK²')
  .option('--model <model>', `the cosmological model: ${MODEL_SYNTAX} (default: lcdm)`)
  .option('--set <name=value>', 'a parameter; the rest take Planck’s values (repeatable)', values)
  .option('--bb', 'add a column of lensed BB')
  .option(...JSON_OUTPUT)
  .action(async (options) => (await import('./commands/spectrum')).spectrum(options));

program
  .command('loglike')
  .description('the likelihood of a spectrum')
  .argument('<data...>')
  .option(...VARIANT)
  .option(...SELECT)
  .requiredOption('--spectrum <file>', 'rows of ℓ TT TE EE, as D_ℓ in μK²')
  .option('--set <name=value>', 'a nuisance parameter; the rest take their priors’ centres (repeatable)', values)
  .option('--recipe', 'treat a paper’s data sets as it did, and not as their files say')
  .option(...JSON_OUTPUT)
  .action(async (paths, options) => (await import('./commands/loglike')).loglike(paths, options));

program
  .command('sample')
  .description('sample the posterior of band powers, BAO and normal fits together')
  .argument('<data...>')
  .option(...VARIANT)
  .option(...SELECT)
  .requiredOption('--model <model>', `the cosmological model: ${MODEL_SYNTAX}; none combines fits alone`)
  .option(
    '--fit-model <model>',
    'the model of a fit that does not record one; it may begin with “PATH:” (repeatable)',
    verbatim,
  )
  .option('--share <name>', 'make a nuisance parameter one in all data sets that have it (repeatable)', listed)
  .option(...PRIOR)
  .option('--bound <name=lower,upper>', 'narrow a flat prior; leave one out for none (repeatable)', bounds)
  .option('--no-recipe', 'in a paper’s model, treat its data sets as their files say')
  .addOption(
    choice('--sampler <sampler>', 'a normal fit as the proposal, or the paper’s Metropolis', ['normal', 'metropolis']),
  )
  .option('--ess <n>', 'effective samples of the slowest parameter to stop at', whole(10, 10_000_000))
  .addOption(
    new Option('--steps <n>', 'instead, stop after this many steps')
      .argParser(whole(1000, 100_000_000))
      .conflicts('ess'),
  )
  .option(...SEED)
  .requiredOption('--out <root>', 'the chain’s root, in GetDist’s format')
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(async (paths, options) => (await import('./commands/sample')).sample(paths, options));

program
  .command('lite')
  .description('reconstruct CMB-only band powers from a multi-frequency candl data set')
  .argument('<data>')
  .option(...SELECT)
  .option('--without <foreground>', 'switch a foreground off, by its descriptor (repeatable)', verbatim)
  .option(...PRIOR)
  .option('--from-full', 'start from the full variant, even if there is one made for reconstruction')
  .addOption(
    new Option(
      '--calibration <centre>',
      'centre the lite calibration prior on the fit (default), or on 1 as the paper does',
    ).choices(['fitted', 'unity']),
  )
  .option('--figures', 'also write the paper’s figures')
  .option('--validate', 'compare cosmological fits with the multi-frequency ones')
  .option('--mocks <n>', 'make that comparison on this many mocks', whole(2, 100_000))
  .option(...SEED)
  .requiredOption('--out <folder>', 'the lite likelihood, as a candl folder')
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(async (path, options) => (await import('./commands/lite')).lite(path, options));

program
  .command('run')
  .description('redo a saved workspace’s figures and tables')
  .argument('<workspace>')
  .option('--data <folder>', 'where to look for files that were not saved in it (default: beside it)')
  .requiredOption('--out <folder>', 'where to write them')
  .option(...FORCE)
  .option(...JSON_OUTPUT)
  .action(async (path, options) => (await import('./commands/run')).run(path, options));

// A reader such as head may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

program.parseAsync().catch((error: unknown) => {
  tell(`normalite: ${messageOf(error)}`);
  process.exitCode = 1;
});
