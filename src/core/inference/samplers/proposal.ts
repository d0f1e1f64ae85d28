import type { Gaussian } from '../../chains/moments';
import { insideAll } from '../../formula/cut';
import { Program } from '../../formula/program';
import { Mapping, type ParameterMap } from '../../normal/mapping';
import { cholesky, colour, whiten } from '../../numerics/cholesky';
import { deviations, dot } from '../../numerics/matrix';
import type { Proposal } from './walker';

export type FittedProposal = Gaussian & { map?: ParameterMap };

/** Shares and widths of the mixture. The wide parts keep a chain from sticking where the fit's tails are too thin. */
function componentsFor(size: number): [share: number, width: number][] {
  const excess = 1 / Math.sqrt(size);
  return [
    [0.9, 1],
    [0.08, 1 + excess],
    [0.015, 1 + 3 * excess],
    [0.005, 1 + 12 * excess],
  ];
}

/**
 * A normal fit as an independence proposal (section 6 of Chu et al. 2003), with heavier tails. Without a map the Gaussian is in
 * the sampler's own coordinates. With one, the density includes its Jacobian, and a draw outside its cuts is a rejected step.
 */
export function normalProposal({ mean, covariance, map }: FittedProposal): Proposal {
  const size = mean.length;
  const factor = cholesky(covariance);
  const components = componentsFor(size);
  const logHeights = components.map(([share, width]) => Math.log(share) - size * Math.log(width));
  const decays = components.map(([, width]) => -0.5 / width ** 2);
  const mapping = map && new Mapping(map);
  const forward =
    mapping && new Program([...mapping.normal, mapping.logJacobian(), insideAll(mapping.cuts)], mapping.names);
  const [z, offsets, mapped] = [new Float64Array(size), new Float64Array(size), new Float64Array(size + 2)];

  const drawn = new Float64Array(size);
  const tolerances = deviations(covariance).map((sd) => 1e-4 * sd);

  function logMixture(radius2: number): number {
    const widest = logHeights[3] + decays[3] * radius2;
    let total = 1;
    for (let c = 0; c < 3; c++) total += Math.exp(logHeights[c] + decays[c] * radius2 - widest);
    return widest + Math.log(total);
  }

  function logDensity(x: Float64Array): number {
    const normal = forward?.evaluate(x, mapped) ?? x;
    if (forward && !normal[size + 1]) return -Infinity;
    for (let i = 0; i < size; i++) offsets[i] = normal[i] - mean[i];
    whiten(factor, offsets, z);
    const result = logMixture(dot(z, z)) + (forward ? normal[size] : 0);
    return Number.isNaN(result) ? -Infinity : result;
  }

  return {
    logDensity,
    draw(random, x) {
      let [c, u] = [0, random.uniform()];
      while (c < 3 && u >= components[c][0]) u -= components[c++][0];
      const width = components[c][1];
      colour(factor, random.normals(z), x);
      for (let i = 0; i < size; i++) x[i] = mean[i] + width * x[i];
      if (!mapping) return logMixture(width * width * dot(z, z));
      drawn.set(x);
      mapping.backOne(drawn, x);
      const result = logDensity(x);
      // A normal point that no original one maps to shows as a failure to come back.
      return offsets.every((offset, i) => Math.abs(offset + mean[i] - drawn[i]) < tolerances[i]) ? result : -Infinity;
    },
  };
}
