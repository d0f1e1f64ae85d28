import { type Parameter, parameter } from '../../core/chains/chain';
import { keyOf } from '../../core/chains/quantities';
import { InputError } from '../../core/errors';
import { type Definitions, quoteName } from '../../core/formula/parse';
import type { ParameterMap } from '../../core/normal/mapping';
import { A_PER_AS, CHU_LABELS, FROM_NORMAL, TO_NORMAL } from './formulas';
import { CHU2003 } from './model';

export const PAPER_MAPS = {
  chu2003: 'Chu et al. (2003)',
  'chu2003-tau': 'Chu et al., with τ for z',
  'chu2003-damping': 'Chu et al., with exp(−2τ) for z',
  kosowsky: 'Kosowsky et al. (2002), unverified',
} as const;

export type PaperMap = keyof typeof PAPER_MAPS;

const labelled = (...names: (keyof typeof CHU_LABELS)[]) => names.map((name) => ({ name, label: CHU_LABELS[name] }));
const DAMPING = { name: 'Z', label: 'e^{-2\\tau}' };
const until = (definitions: Definitions, name: string) =>
  definitions.slice(0, definitions.findIndex(([defined]) => defined === name) + 1);

/** Eq. 4 solved for z. */
const Z_FROM_TAU: Definitions = [
  ...until(FROM_NORMAL, 'h'),
  ['zre', '(((tau * wm / (0.038 * omegab * h) + 1)^2 - omegal) / omegam)^(1 / 3) - 1'],
];
const TAU_FROM_DAMPING: Definitions = [['tau', '-log(Z) / 2']];

/** Ω_r h² at 2.728 K with 3.04 neutrinos. */
const RADIATION = 4.196e-5;
/** z* moves little with ω_m, so each pass of this gains two digits. */
const MATTER_PASS: Definitions = [
  ...until(TO_NORMAL, 'zstar'),
  ['omegad', `R * ${RADIATION} * (1 + 1000 * zstar) - omegab`],
];

const VARIANTS: Record<PaperMap, Pick<ParameterMap, 'normal' | 'forward'> & { inverse: Definitions }> = {
  chu2003: { normal: labelled('omegab', 'omegad', 'zre', 'thetas', 'Astar', 't'), forward: [], inverse: FROM_NORMAL },
  'chu2003-tau': {
    normal: labelled('omegab', 'omegad', 'tau', 'thetas', 'Astar', 't'),
    forward: [],
    inverse: [...Z_FROM_TAU, ...FROM_NORMAL],
  },
  'chu2003-damping': {
    normal: [...labelled('omegab', 'omegad'), DAMPING, ...labelled('thetas', 'Astar', 't')],
    forward: [['Z', 'exp(-2 * tau)']],
    inverse: [...TAU_FROM_DAMPING, ...Z_FROM_TAU, ...FROM_NORMAL],
  },
  // Not checked against that paper. In a flat model its V and M follow from the rest, and its amplitude is taken as A e^−2τ.
  kosowsky: {
    normal: [
      { name: 'omegab', label: '\\mathcal{B}' },
      { name: 'R', label: '\\mathcal{R}' },
      { name: 'Z', label: '\\mathcal{Z}' },
      { name: 'thetas', label: '\\mathcal{A}' },
      { name: 'S', label: '\\mathcal{S}' },
      { name: 'ns', label: 'n' },
    ],
    forward: [
      ['R', `wm / (${RADIATION} * (1 + 1000 * zstar))`],
      ['Z', 'exp(-2 * tau)'],
      ['S', 'A * Z / 76000'],
    ],
    inverse: [
      ['omegad', '0.13'],
      ...Array.from({ length: 6 }, () => MATTER_PASS).flat(),
      ...TAU_FROM_DAMPING,
      ...Z_FROM_TAU,
      ['A', '76000 * S / Z'],
    ],
  },
};

/** The paper's name for a quantity, the quantity's id, and the formulas between them. */
const NEEDS: [name: string, ...ways: [id: string, forward: string, back: string][]][] = [
  ['omegab', ['ombh2', '#', '#']],
  ['omegad', ['omch2', '#', '#']],
  ['omegal', ['omegal', '#', '#'], ['omegam', '1 - #', '1 - #']],
  ['zre', ['zre', '#', '#']],
  [
    'A',
    ['A', '#', '#'],
    ['logA', `${A_PER_AS * 1e-10} * exp(#)`, `log(# / ${A_PER_AS * 1e-10})`],
    ['As', `${A_PER_AS} * #`, `# / ${A_PER_AS}`],
  ],
  ['ns', ['ns', '#', '#']],
];

function sourcesIn(parameters: readonly Parameter[]) {
  return NEEDS.map(([name, ...ways]) => {
    const found = ways.flatMap(([id, forward, back]) =>
      parameters.filter((parameter) => keyOf(parameter) === id).map((column) => ({ column, forward, back })),
    );
    return { name, source: found[0] as (typeof found)[number] | undefined };
  });
}

export const hasPaperParameters = (parameters: readonly Parameter[]) =>
  sourcesIn(parameters).every(({ source }) => source);

/** Whether the chain is of the paper's own model, in which h, τ and Θ_s are just what its formulas give. */
export const isPaperChain = (parameters: readonly Parameter[]) =>
  NEEDS.every(([name]) => parameters.some((parameter) => parameter.name === name && !parameter.derived));

/** The map, less its centre, for any chain that has the six parameters under some names. */
export function paperMap(kind: PaperMap, available: readonly Parameter[]): Omit<ParameterMap, 'centre'> {
  const sources = sourcesIn(available).map(({ name, source }) => {
    if (!source)
      throw new InputError(
        `The map ${kind} needs Ω_b h², Ω_c h², Ω_Λ or Ω_m, z_re, an amplitude and n_s. The chain has nothing for ${name}.`,
      );
    return { name, ...source, scale: source.column.quantity?.scale ?? 1 };
  });
  const renamed = sources.filter(({ name, column }) => name !== column.name);
  const native = isPaperChain(available);
  const { normal, forward, inverse } = VARIANTS[kind];
  const derived = CHU2003.derived
    .filter(
      ({ name }) =>
        TO_NORMAL.some(([defined]) => defined === name) && !sources.some(({ column }) => column.name === name),
    )
    .map(
      ({ name, label }) =>
        (native && available.find((parameter) => parameter.name === name)) || parameter(name, { label, derived: true }),
    );
  return {
    kind,
    parameters: sources.map(({ column }) => column),
    normal,
    forward: [
      ...renamed.map(
        ({ name, column, forward: text, scale }) =>
          [name, text.replace('#', `(${scale} * ${quoteName(column.name)})`)] as const,
      ),
      ...TO_NORMAL,
      ...forward,
    ],
    inverse: [
      ...inverse,
      ...renamed.map(
        ({ name, column, back, scale }) => [column.name, `(${back.replace('#', name)}) / ${scale}`] as const,
      ),
    ],
    derived,
  };
}
