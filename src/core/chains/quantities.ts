import type { Chain, ChainTable, Parameter } from './chain';

/** Whose spelling a name follows. `omega_b` is Ω_b h² to CLASS and Ω_b to CosmoSIS. */
export type Code = 'camb' | 'class' | 'cosmosis';

/** A label, then the names in CosmoMC and CAMB, in CLASS and in CosmoSIS. `name*100` must be multiplied by 100. */
const QUANTITIES: Record<string, [label: string, camb: string, classy: string, cosmosis: string]> = {
  ombh2: ['\\Omega_\\mathrm{b} h^2', 'ombh2 omegabh2', 'omega_b', 'ombh2'],
  omch2: ['\\Omega_\\mathrm{c} h^2', 'omch2 omegach2 omegad', 'omega_cdm', 'omch2'],
  omegamh2: ['\\Omega_\\mathrm{m} h^2', 'omegamh2 ommh2', 'omega_m', 'ommh2'],
  H0: ['H_0', 'H0 H_0 h*100', 'H0 h*100', 'hubble h0*100'],
  omegam: ['\\Omega_\\mathrm{m}', 'omegam omm Omega_m Omegam', 'Omega_m', 'omega_m'],
  omegab: ['\\Omega_\\mathrm{b}', 'omegab Omega_b', 'Omega_b', 'omega_b'],
  omegac: ['\\Omega_\\mathrm{c}', 'omegac', 'Omega_cdm', 'omega_c'],
  omegal: ['\\Omega_\\Lambda', 'omegal omega_de', 'Omega_Lambda', 'omega_lambda'],
  omegak: ['\\Omega_K', 'omegak omk', 'Omega_k', 'omega_k'],
  sigma8: ['\\sigma_8', 'sigma8 sigma_8', 'sigma8', 'sigma_8 sigma8_input'],
  S8: ['S_8', 'S8 S_8', 'S8 S_8', 's_8'],
  ns: ['n_\\mathrm{s}', 'ns n_s', 'n_s', 'n_s'],
  As: ['A_\\mathrm{s}', 'As A_s', 'A_s', 'a_s'],
  logA: ['\\ln(10^{10} A_\\mathrm{s})', 'logA', 'ln10^{10}A_s ln_A_s_1e10', 'log1e10as'],
  tau: ['\\tau', 'tau', 'tau_reio', 'tau'],
  zre: ['z_\\mathrm{re}', 'zre zrei', 'z_reio', ''],
  thetaMC: ['100\\theta_\\mathrm{MC}', 'theta theta_MC_100 cosmomc_theta*100', '', 'cosmomc_theta'],
  thetastar: ['100\\theta_*', 'thetastar', '', ''],
  theta_s: ['100\\theta_\\mathrm{s}', '', '100*theta_s 100theta_s theta_s_100 theta_s_1e2', ''],
  mnu: ['\\Sigma m_\\nu', 'mnu', 'M_tot', 'mnu'],
  nnu: ['N_\\mathrm{eff}', 'nnu', 'N_eff', 'nnu'],
  Alens: ['A_L', 'Alens', 'A_L', 'a_lens'],
  w: ['w_0', 'w w0', 'w0_fld', 'w'],
  wa: ['w_a', 'wa', 'wa_fld', 'wa'],
  YHe: ['Y_\\mathrm{He}', 'YHe yhe yheused', 'YHe', 'yhe'],
  rdrag: ['r_\\mathrm{drag}', 'rdrag', 'rs_d rs_drag', ''],
};

const SPELLINGS = new Map<string, { id: string; scale: number }>();
for (const [id, [, ...byCode]] of Object.entries(QUANTITIES)) {
  (['camb', 'class', 'cosmosis'] as const).forEach((code, k) => {
    for (const word of byCode[k].split(' ').filter(Boolean)) {
      SPELLINGS.set(`${code} ${word.replace(/\*100$/, '')}`, { id, scale: word.endsWith('*100') ? 100 : 1 });
    }
  });
}

/** A label without its typography, so that `\Omega_{\rm m,0}` is `\Omega_m`. */
const bare = (label: string) =>
  label
    .replace(/\\(mathrm|text(rm)?|rm|left|right)(?![a-z])|\\[ ,;!]|[\s{}~]/g, '')
    .replace(/_([a-z]+)(,?0)?/gi, (_, subscript: string) => `_${subscript.toLowerCase()}`);

/** Labels that mean one thing in any code. One such as `w` or `\tau` says no more than a name. */
const LABELS = new Map([
  ...'ombh2 omch2 omegamh2 H0 omegam omegab omegac omegal omegak sigma8 S8 ns As logA thetaMC thetastar nnu'
    .split(' ')
    .map((id) => [bare(QUANTITIES[id][0]), id] as const),
  ...Object.entries({
    '\\omega_b': 'ombh2',
    '\\omega_c': 'omch2',
    '\\omega_cdm': 'omch2',
    '\\Omega_cdmh^2': 'omch2',
    '\\omega_m': 'omegamh2',
    '\\Omega_cdm': 'omegac',
    '\\theta_mc': 'thetaMC',
    '\\theta_*': 'thetastar',
  }),
]);

/** A label may state a factor, as `10^9 A_s` does. */
function labelledQuantity(label: string): Parameter['quantity'] {
  const text = bare(label);
  const [, factor = '', power = factor ? '2' : '0', rest] = /^(100|10\^(\d+))?(.*)/.exec(text) ?? [];
  const id = LABELS.get(text) ?? LABELS.get(rest);
  return id ? { id, scale: LABELS.has(text) ? 1 : Number(`1e-${power}`) } : undefined;
}

function namedQuantity({ name, label }: Parameter, codes: readonly Code[]): Parameter['quantity'] {
  const [, inSection] = /^cosmological_parameters--(.*)/.exec(name.toLowerCase()) ?? [];
  if (inSection ?? codes.includes('cosmosis')) return SPELLINGS.get(`cosmosis ${inSection ?? name.toLowerCase()}`);
  if (name === 'theta' && !label.includes('MC')) return undefined;
  return codes.map((code) => SPELLINGS.get(`${code} ${name}`)).find(Boolean);
}

function labelled(parameter: Parameter, quantity: NonNullable<Parameter['quantity']>): Parameter {
  const usual = quantity.scale === 1 ? QUANTITIES[quantity.id][0] : quantity.id === 'H0' ? 'h' : '';
  return { ...parameter, quantity, label: parameter.label || usual };
}

/** Says what each parameter is, and labels the usual ones that have no label. A label outranks a guess from the name. */
export function identify(parameters: readonly Parameter[], ...codes: Code[]): Parameter[] {
  const named = parameters.map((parameter) => namedQuantity(parameter, codes));
  const byLabels = parameters.map(({ label }) => labelledQuantity(label));
  return parameters.map((given, k) => {
    const [byName, byLabel] = [named[k], byLabels[k]];
    // A label alone does not take a quantity from the parameter that is named for it.
    const isTaken = (id: string) => named.some((other, j) => other?.id === id && (byLabels[j]?.id ?? id) === id);
    const agree = byName?.id === byLabel?.id && byLabel?.scale === 1;
    const quantity = byLabel && !agree && (byName || !isTaken(byLabel.id)) ? byLabel : byName;
    return quantity ? labelled(given, quantity) : given;
  });
}

/** Codes give the acoustic angle as θ or as 100θ under one name and one label, so its size decides. */
function withUnit(parameter: Parameter, values: () => Float64Array): Parameter {
  const id = parameter.quantity?.id ?? '';
  if (!id.startsWith('theta')) return parameter;
  const inRadians = Math.abs(values().find(Number.isFinite) ?? 1) < 0.1;
  const label =
    inRadians && parameter.label === QUANTITIES[id][0] ? parameter.label.replace('100', '') : parameter.label;
  return { ...parameter, label, quantity: { id, scale: inRadians ? 100 : 1 } };
}

export const withUnits = (table: ChainTable): ChainTable => ({
  ...table,
  parameters: table.parameters.map((parameter, k) => withUnit(parameter, () => table.columns[k])),
});

/** A name that the user gives says what a parameter is, and takes that quantity from any other that had it. */
export function identifiedByUser(chain: Chain, names: readonly string[]): Chain {
  const named = chain.parameters.map((parameter, k) => {
    const quantity = names.includes(parameter.name) ? SPELLINGS.get(`camb ${parameter.name}`) : undefined;
    if (!quantity) return undefined;
    // A new name for the same quantity leaves its values, and so their unit, as they were.
    if (quantity.id === parameter.quantity?.id) return parameter;
    return withUnit(labelled(parameter, quantity), () => chain.column(k));
  });
  const taken = named.map((parameter) => parameter?.quantity?.id);
  const parameters = chain.parameters.map(
    (parameter, k) =>
      named[k] ?? (taken.includes(keyOf(parameter)) ? { ...parameter, quantity: undefined } : parameter),
  );
  return { ...chain, parameters };
}

/** Parameters of different runs with the same key are the same quantity. */
export const keyOf = ({ name, quantity }: Pick<Parameter, 'name' | 'quantity'>) => quantity?.id ?? name;

/** Parameters beyond ΛCDM: our own quantities, then other codes' names for some that we do not know as quantities. */
const EXTENSIONS =
  'mnu nnu Alens w wa omegak nrun nrunrun r nt meffsterile alpha1 Aphiphi alpha_s N_ur m_ncdm omnuh2'.split(' ');

/** What our ΛCDM has for things that none of its extensions varies. */
export const UNMODELLED: Record<string, number> = {
  nrun: 0,
  nrunrun: 0,
  r: 0,
  meffsterile: 0,
  alpha1: 0,
  Aphiphi: 1,
  YHe: 0.2454,
  TCMB: 2.7255,
  pivot_scalar: 0.05,
};

export const isExtension = (key: string) => EXTENSIONS.includes(key);

/** A quantity that ΛCDM may be sampled in. Helium follows from the baryons. */
export const isStandard = (key: string) => Object.hasOwn(QUANTITIES, key) && !isExtension(key) && key !== 'YHe';
