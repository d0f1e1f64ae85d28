// The true probability inside 68% and 95% contours, ours beside GetDist's. GETDIST_PYTHON is a Python that has GetDist.
import { execFileSync } from 'node:child_process';
import { STANDARD_LEVELS } from '../../src/core/chains/contours';
import { weightInside } from '../../src/core/normal/panel-distance';
import { quiet } from '../support/core.js';
import { DENSITIES, sampleOf, truthOf } from '../support/densities.js';

const [ROWS, SEEDS] = [5000, 60];
const PEER = `
import json, sys
import numpy as np
from getdist import MCSamples, chains
chains.print_load_details = False
job = json.load(sys.stdin)
shares = []
for x, y, weights in job["samples"]:
    samples = MCSamples(samples=np.array([x, y]).T, weights=np.array(weights), names=["x", "y"], ranges=job["ranges"], sampler="uncorrelated")
    density = samples.get2DDensityGridData("x", "y", num_plot_contours=2)
    u, v = np.array(job["truth"])
    inside = (u >= density.x[0]) & (u <= density.x[-1]) & (v >= density.y[0]) & (v <= density.y[-1])
    heights = density.Prob(u, v) * inside
    shares.append([float(np.mean(heights > level)) for level in density.contours[:2]])
print(json.dumps(shares))
`;

const rms = (shares) =>
  STANDARD_LEVELS.values.map((level, k) =>
    (100 * Math.sqrt(shares.reduce((total, own) => total + (own[k] - level) ** 2, 0) / SEEDS)).toFixed(2),
  );

console.log('| Density | 68%: normalite | GetDist | 95%: normalite | GetDist |\n|---|---|---|---|---|');
for (const [name, density] of Object.entries(DENSITIES)) {
  const truth = truthOf(density, 200_000);
  const [xs, ys] = [truth.column(0), truth.column(1)];
  const samples = Array.from({ length: SEEDS }, (_, seed) => sampleOf(density, ROWS, seed + 1));
  const shares = [];
  for (const analysis of samples) {
    const { pairs } = await analysis.densities(['x', 'y'], STANDARD_LEVELS, quiet);
    shares.push(pairs[1][0].map((region) => weightInside(region, xs, ys, truth.weights)));
  }
  const input = JSON.stringify({
    samples: samples.map(({ chain }) => [chain.column(0), chain.column(1), chain.weights].map((values) => [...values])),
    truth: [[...xs], [...ys]],
    ranges: density.describe ? { x: [0, null] } : {},
  });
  const python = process.env.GETDIST_PYTHON;
  const peer = python
    ? rms(JSON.parse(execFileSync(python, ['-c', PEER], { input, stdio: 'pipe' }).toString()))
    : ['', ''];
  const own = rms(shares);
  console.log(`| ${name} | ${own[0]} | ${peer[0]} | ${own[1]} | ${peer[1]} |`);
}
