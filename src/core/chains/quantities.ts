import type { Parameter } from './chain';

/** Whose spelling a name follows. `omega_b` is Ω_b h² to CLASS and Ω_b to CosmoSIS. */
export type Code = 'camb' | 'class' | 'cosmosis';

/** A label, then the names in CosmoMC and CAMB, in CLASS and in CosmoSIS. `name*100` must be multiplied by 100. */
const QUANTITIES: Record<string, [label: string, camb: string, classy: string, cosmosis: string]> = {
  ombh2: ['\\Omega_\\mathrm{b} h^2', 'ombh2 omegabh2', 'omega_b', 'ombh2'],
  omch2: ['\\Omega_\\mathrm{c} h^2', 'omch2 omegach2 omegad', 'omega_cdm', 'omch2'],
  omegamh2: ['\\Omega_\\mathrm{m} h^2', 'omegamh2 ommh2', 'omega_m', 'ommh2'],
  H0: ['H_0', 'H0 h*100', 'H0 h*100', 'hubble h0*100'],
  omegam: ['\\Omega_\\mathrm{m}', 'omegam omm', 'Omega_m', 'omega_m'],
  omegab: ['\\Omega_\\mathrm{b}', 'omegab', 'Omega_b', 'omega_b'],
  omegac: ['\\Omega_\\mathrm{c}', 'omegac', 'Omega_cdm', 'omega_c'],
  omegal: ['\\Omega_\\Lambda', 'omegal omega_de', 'Omega_Lambda', 'omega_lambda'],
  omegak: ['\\Omega_K', 'omegak omk', 'Omega_k', 'omega_k'],
  sigma8: ['\\sigma_8', 'sigma8', 'sigma8', 'sigma_8 sigma8_input'],
  S8: ['S_8', 'S8', 'S8 S_8', 's_8'],
  ns: ['n_\\mathrm{s}', 'ns', 'n_s', 'n_s'],
  As: ['A_\\mathrm{s}', 'As', 'A_s', 'a_s'],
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

function quantityOf({ name, label }: Parameter, codes: readonly Code[]): Parameter['quantity'] {
  if (codes.includes('cosmosis'))
    return SPELLINGS.get(`cosmosis ${name.toLowerCase().replace(/^cosmological_parameters--/, '')}`);
  // Where one name has two meanings, the label tells them apart.
  if (/^10\^\{?9\}?\s*A_\{?(\\mathrm\{|\\rm )?s\}*$/.test(label)) return { id: 'As', scale: 1e-9 };
  if (name === 'omegab' && label.startsWith('\\omega')) return { id: 'ombh2', scale: 1 };
  if (name === 'theta' && !label.includes('MC')) return undefined;
  return codes.map((code) => SPELLINGS.get(`${code} ${name}`)).find(Boolean);
}

/** Says what each parameter is, and labels the usual ones that have no label. */
export function identify(parameters: readonly Parameter[], ...codes: Code[]): Parameter[] {
  return parameters.map((own) => {
    const quantity = quantityOf(own, codes);
    if (!quantity) return own;
    const usual = quantity.scale === 1 ? QUANTITIES[quantity.id][0] : quantity.id === 'H0' ? 'h' : '';
    return { ...own, quantity, label: own.label || usual };
  });
}

/** Parameters of different runs with the same key are the same quantity. */
export const keyOf = ({ name, quantity }: Pick<Parameter, 'name' | 'quantity'>) => quantity?.id ?? name;
