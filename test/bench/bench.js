// Prints the table of docs/benchmarks.md. Arguments choose groups: chains, growth, likelihoods, page.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DATA } from '../support/data.js';
import { writeLargeChain } from '../support/large-chain.js';
import { chainBenchmarks } from './chains.js';
import { growthBenchmarks, likelihoodBenchmarks } from './commands.js';
import { pageBenchmarks } from './page.js';
import { table } from './report.js';

const work = join(tmpdir(), 'normalite-bench');
const chainOfSize = (rows, parameters) => writeLargeChain(join(work, `${rows}x${parameters}`), rows, parameters);

const GROUPS = {
  chains: () => chainBenchmarks(chainOfSize),
  growth: () => growthBenchmarks(work, chainOfSize),
  likelihoods: () =>
    DATA ? likelihoodBenchmarks(work) : console.error('NORMALITE_DATA is not set: no likelihood is timed.'),
  page: () => pageBenchmarks(chainOfSize),
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(GROUPS)) await GROUPS[name]();
console.log(table());
