// What each field must show, from the stored workspace alone.
import { expect } from '@playwright/test';

export const isRun = ({ source }) => source.kind !== 'data';

/** The item that a screen is about. */
export function subjectOf({ items, selected, screen }) {
  const suitable = items.filter(screen === 'lite' ? ({ multiFrequency }) => multiFrequency : isRun);
  return suitable.find(({ id }) => id === selected) ?? suitable.findLast(({ visible }) => visible) ?? suitable.at(-1);
}

/** These only choose what is looked at, or show what the files state. */
const VIEWS = /^(Axis|Parameter|Narrow|Pair|Spectrum|Format|Weights|Likelihood|Chain number|Show|Base address)$/;
const ANY = Symbol('whatever the files state');

function explore({ figure, items }, item, shown) {
  const stored = figure.axes[shown.Axis] ?? {};
  const axis = items.some(({ id, visible }) => visible && stored.runs?.includes(id)) ? stored : {};
  // An axis's numbers are converted to the first run's unit.
  const number = (value) =>
    value === undefined ? '' : [value, value * 100, value / 100].map((x) => `${+x.toPrecision(12)}`);
  const { settings } = item;
  const edit = settings.edits?.[shown.Parameter] ?? {};
  const stated = (value) => (value === undefined ? ANY : value);
  return {
    Layout: figure.layout,
    'Colour by': figure.colourBy,
    'Contours (%)': figure.levels.map((level) => +(100 * level).toPrecision(6)).join(', '),
    'Quote 68% limits over the curves': figure.titles,
    From: number(axis.lower),
    To: number(axis.upper),
    'True value': number(axis.marker),
    'Axis label': axis.label,
    Logarithmic: Boolean(axis.log),
    'Burn-in': settings.burnIn,
    'Leave out chains': settings.leftOut?.join(', '),
    'Seed of the draws': item.seed,
    Legend: item.name,
    Colour: item.colour % 8,
    Line: item.dash,
    Filled: item.filled,
    Name: edit.name ?? shown.Parameter,
    'LaTeX label': stated(edit.label),
    'Lower bound': stated(edit.lower),
    'Upper bound': stated(edit.upper),
    'Gaussian prior': ANY,
    'Keep rows where': settings.cut,
    'Add to ln weight': settings.logWeight,
    'Thin by': settings.thin,
    'It was run in': item.model,
    'Load only': item.read.only?.join(' '),
    'Load 1 row in': item.read.every,
  };
}

const fit = (_, { fit: choice, model }) => ({
  Map: choice.map ?? 'none',
  ...Object.fromEntries([...(choice.formulas ?? []), ''].map((text, k) => [`Normal parameter ${k + 1}`, text])),
  'Pairwise fit only, as in the paper': Boolean(choice.pairwiseOnly),
  Layout: choice.layout ?? 'triangle',
  Contours: choice.paperLevels ? 'paper' : 'usual',
  'It was run in': model,
});

const sample = ({ sample: choice, items }, _, shown) => ({
  Model: choice.model,
  Sampler: choice.sampler,
  'Effective samples': choice.effectiveSize,
  Seed: choice.seed,
  'Shared parameters': choice.shared.join(', '),
  From: choice.priors.bounds?.[shown.Narrow]?.lower,
  To: choice.priors.bounds?.[shown.Narrow]?.upper,
  Cuts: items.filter(({ sampled }) => sampled).map(({ cuts }) => cuts.join(', ')),
  Variant: items.map(({ variant = 'default' }) => variant),
  ...Object.fromEntries(
    items.flatMap(({ name, sampled, model }) => [
      [`Use the fit ${name}`, sampled],
      [`${name} was run in`, model],
    ]),
  ),
});

function lite(_, { lite: settings, calibration, seed }, shown) {
  const off = [settings.bandsOff?.map((band) => `${band} GHz`), settings.typesOff, settings.foregroundsOff].flat();
  const switches = Object.keys(shown).filter((label) => typeof shown[label] === 'boolean');
  return {
    ...Object.fromEntries(switches.map((label) => [label, !off.includes(label)])),
    'Start from the full variant': Boolean(settings.fromFull),
    'Lowest ℓ': settings.ellRange?.lower,
    'Highest ℓ': settings.ellRange?.upper,
    Calibration: calibration,
    Seed: seed,
  };
}

const SCREENS = { explore, fit, sample, lite, start: ({ name }) => ({ 'This one': name }) };

export function checkFields({ workspace, fields, rail, hash }) {
  const { items, screen, tabs } = workspace;
  expect(hash).toBe(`#${screen}${tabs[screen] ? `/${tabs[screen]}` : ''}`);
  if (screen === 'learn') return;
  const isData = (item) => !isRun(item) || (item.source.kind === 'fit' && screen === 'sample');
  expect(rail.map(({ name, ticked }) => [name, ticked]).sort()).toEqual(
    items.map((item) => [item.name, isData(item) ? item.sampled : item.visible]).sort(),
  );
  expect(new Set(items.map(({ name }) => name)).size, 'names are distinct').toBe(items.length);
  const checked = fields.filter(([label]) => !VIEWS.test(label));
  if (checked.length === 0) return;
  const wanted = SCREENS[screen](workspace, subjectOf(workspace), Object.fromEntries(fields));
  for (const [label, shown] of checked) {
    expect(Object.keys(wanted), 'every field is in the model').toContain(label);
    const allowed = [wanted[label]]
      .flat()
      .map((value) => (typeof shown === 'boolean' || value === ANY ? value : `${value ?? ''}`));
    if (!allowed.includes(ANY)) expect(allowed, label).toContain(shown);
  }
}
