import { TRUTH } from '../examples/experiments';

export interface Slider {
  label: string;
  range: [least: number, most: number, step: number];
  start: number;
  /** The value that a position stands for, if it is not the position itself. */
  shown?: (position: number) => number;
}

export interface Step {
  text: string;
  sliders: string[];
  /** Which of the view's figures to show; the first, unless stated. */
  figures?: number[];
}

export interface Lesson {
  title: string;
  sliders: Record<string, Slider>;
  steps: Step[];
}

const share = (label: string): Slider => ({ label, range: [0, 1, 0.05], start: 0 });

export type LessonId = 'spectrum' | 'metropolis' | 'normal' | 'foregrounds';

export const LESSONS: Record<LessonId, Lesson> = {
  spectrum: {
    title: 'What each parameter does',
    sliders: {
      omegab: { label: 'Baryon density ω_b', range: [0.014, 0.032, 0.0002], start: TRUTH.omegab },
      omegad: { label: 'Dark matter density ω_d', range: [0.08, 0.2, 0.001], start: TRUTH.omegad },
      omegal: { label: 'Dark energy Ω_Λ', range: [0.45, 0.74, 0.005], start: TRUTH.omegal },
      zre: { label: 'Redshift of reionisation z', range: [6, 35, 0.5], start: TRUTH.zre },
      A: { label: 'Amplitude A', range: [40_000, 130_000, 500], start: TRUTH.A },
      ns: { label: 'Tilt n_s', range: [0.8, 1.2, 0.005], start: TRUTH.ns },
    },
    steps: [
      {
        text: 'Before recombination, baryons weigh the plasma down, so compressions go deeper than rarefactions. Add baryons: the first and third peaks rise over the second. χ² says how far the model is from the band powers.',
        sliders: ['omegab'],
      },
      {
        text: 'While radiation dominates, potential wells decay and drive the oscillations. More dark matter ends that era sooner, so the peaks shrink, the first most of all.',
        sliders: ['omegad'],
      },
      {
        text: 'Dark energy came too late to change the sound waves. It changes the distance that we see them from, so the whole pattern slides in ℓ. It also lifts the lowest multipoles.',
        sliders: ['omegal'],
      },
      {
        text: 'Reionisation scatters photons and damps all but the largest scales by exp(−2τ). Raise z, then undo the damage with A. χ² hardly notices: this is a degeneracy.',
        sliders: ['zre', 'A'],
      },
      {
        text: 'The tilt rocks the spectrum about ℓ ≈ 700. Now move everything. Can you find a χ² close to the best, far from the truth?',
        sliders: ['ns', 'omegab', 'omegad', 'omegal', 'zre', 'A'],
      },
    ],
  },
  metropolis: {
    title: 'How Metropolis walks',
    sliders: {
      steps: {
        label: 'Steps taken',
        range: [0, 3.4, 0.02],
        start: 1.3,
        shown: (position) => Math.round(10 ** position),
      },
      scale: {
        label: 'Step scale a',
        range: [-3, 2, 0.05],
        start: 0,
        shown: (position) => +(10 ** position).toPrecision(2),
      },
    },
    steps: [
      {
        text: 'Propose a random step. If it leads uphill, take it. If it leads downhill, take it with a probability equal to the ratio of the two densities, and otherwise count the old point again. Add steps: after a short burn-in the points fill the target.',
        sliders: ['steps'],
      },
      {
        text: 'Steps are drawn with a times the target’s covariance. Make a small. Nearly every step is accepted, yet the walk crawls: a high acceptance rate is no sign of health.',
        sliders: ['scale', 'steps'],
      },
      {
        text: 'Make a large. Steps now land where the density is nothing, and the walk stands still.',
        sliders: ['scale', 'steps'],
      },
      {
        text: 'Chu, Kaplinghat and Knox tune a to make the mean step distance greatest, counting a rejected step as zero. Find the top of that curve. It is broad, and about half the steps are accepted there.',
        sliders: ['scale', 'steps'],
      },
    ],
  },
  normal: {
    title: 'Why normal parameters work',
    sliders: { exponent: { label: 'Exponent α in σ8 (Ω_m / 0.3)^α', range: [0, 0.9, 0.02], start: 0 } },
    steps: [
      {
        text: 'These lines are a chain like one from weak lensing. More matter with weaker clustering looks the same, so it bends into a banana. The shading is the best Gaussian, and it misses both ends.',
        sliders: [],
        figures: [1],
      },
      {
        text: 'Fit a combination of the two that the data measure directly. Raise α until the banana straightens into an ellipse and the panel distance falls to the noise.',
        sliders: ['exponent'],
      },
      {
        text: 'The change of variables can be undone, so the ellipse on the left maps back to a banana on the right. Five numbers and one formula now stand for the whole chain.',
        sliders: ['exponent'],
        figures: [0, 1],
      },
    ],
  },
  foregrounds: {
    title: 'Peeling off foregrounds',
    sliders: {
      'Point sources': share('Point sources taken off'),
      'Clustered CIB': share('Clustered CIB taken off'),
      'Thermal SZ': share('Thermal SZ taken off'),
      samples: { label: 'Gibbs samples', range: [1, 5, 1], start: 2, shown: (position) => 50 * 2 ** position },
    },
    steps: [
      {
        text: 'In these units the CMB is the same at every frequency, yet three bands disagree at high ℓ. The largest culprit is unresolved galaxies, whose power rises as ℓ². Take them off.',
        sliders: ['Point sources'],
      },
      {
        text: 'Clustered dusty galaxies are brightest at 220 GHz. Hot gas in clusters shows at 90 and 150 GHz, and vanishes near 220. Take both off, and the bands agree. What they agree on is the lite band powers.',
        sliders: ['Point sources', 'Clustered CIB', 'Thermal SZ'],
      },
      {
        text: 'The errors must include our doubt about the foregrounds. The older way samples them, and its noise falls only as the square root of the samples. One Hessian at the best fit gives the answer that it is heading for.',
        sliders: ['samples'],
      },
    ],
  },
};
