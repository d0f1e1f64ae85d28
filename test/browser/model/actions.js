// What a user may do. Each action gives a line for the log, or nothing if it cannot be done now.
import { expect } from '@playwright/test';
import { drop } from '../../support/site.js';
import { observe, settled } from './observe.js';

const TEXTS = {
  'Burn-in': ['', '0', '0.25', '0.5'],
  'Keep rows where': ['', 'omegam > 0.29', 'omegam < 0.32', 'omegam > 99'],
  'Add to ln weight': ['', '-0.5*((omegam-0.3)/0.05)^2'],
  'Thin by': ['', '2', '3'],
  'Leave out chains': ['', '1', '9'],
  'Contours (%)': ['68, 95', '50', '90, 99'],
  Legend: ['Mine', 'Yours', 'Theirs'],
  Name: ['renamed', 'omegabh2'],
  'True value': ['', '0.3'],
  'Axis label': ['', 'z'],
  From: ['', '0.021', '0.0215'],
  To: ['', '0.02', '0.024', '99'],
  'Normal parameter 1': ['log(omegam)', 'omegam^2', 'omegam'],
  'Effective samples': ['100', '200', '400'],
  Seed: ['1', '2'],
  Cuts: ['', 'ell<3.5 only', 'TT remove'],
  'Lowest ℓ': ['', '1500', '2500'],
  'Highest ℓ': ['', '1200', '2000'],
  'This one': ['', 'Thesis'],
};
const CHOICES = [
  'Layout',
  'Line',
  'Axis',
  'Parameter',
  'Map',
  'Contours',
  'Sampler',
  'Calibration',
  'Colour by',
  'Model',
];
const AVOIDED = ['auto', 'chu2003', 'lcdm+neff+alens'];
const FORMS = {
  'Set prior': [
    { 'Gaussian prior on': 'tau', Mean: '0.08', Width: '0.005' },
    { Width: '0.002', Mean: '0.04', 'Gaussian prior on': 'tau' },
    { Mean: '0.06', 'Gaussian prior on': 'tau', Width: '0' },
  ],
  'Add the parameter': [
    { 'Its formula': '2*omegam', 'New name': 'twice' },
    { 'New name': 'S8', 'Its formula': 'sqrt(omegam)' },
  ],
  'Add the foreground': [{ 'D_ℓ in μK²': '(ell/3000)*(nu1*nu2/150^2)^-3*A' }],
};

const button = (page, name) => page.getByRole('button', { name, exact: true }).first();
const field = (page, label) => page.getByLabel(label, { exact: true }).first();
const unfold = (page) => page.locator('aside details').evaluateAll((all) => all.forEach((part) => (part.open = true)));
const stepsIn = ({ banners }) => Number(/([\d,]+) steps/.exec(banners.join())?.[1].replaceAll(',', '') ?? 0);

async function pressOne({ page, pick }, locator, verb) {
  await unfold(page);
  const chosen = pick(await locator.and(page.locator(':enabled:visible')).all());
  if (!chosen) return undefined;
  const name = await chosen.evaluate((element) => element.ariaLabel ?? (element.labels?.[0] ?? element).textContent);
  await chosen.click();
  return `${verb} ${name}`;
}

const pressing = (verb, find) => (context) => pressOne(context, find(context.page), verb);
const named = (name) => (page) => page.getByRole('button', { name });

async function edit(
  { page, pick, seen },
  label = pick(seen.fields.map(([text]) => text).filter((text) => TEXTS[text])),
) {
  if (!label) return undefined;
  await unfold(page);
  const [text, key] = [pick(TEXTS[label]), pick(['Enter', 'Tab'])];
  await field(page, label).fill(text);
  await page.keyboard.press(key);
  if (await field(page, label).and(page.locator('[aria-invalid=true]')).count()) {
    await field(page, label).press('Escape');
    return `${label} = “${text}”, refused`;
  }
  expect((await observe(page)).fields).toContainEqual([label, text]);
  return `${label} = “${text}” by ${key}`;
}

/** Starts a long run, and interrupts it once it has shown rows. None of those may be lost. */
async function interruptRun({ page, pick, seen }) {
  const start = page.locator('.run-controls .primary:enabled');
  if ((await start.count()) === 0) return undefined;
  const goal = Object.fromEntries(seen.fields)['Effective samples'];
  await field(page, 'Effective samples').fill('5000000');
  await page.keyboard.press('Enter');
  const before = stepsIn(await settled(page));
  await start.click();
  await expect.poll(async () => stepsIn(await observe(page)), { intervals: [30] }).toBeGreaterThan(before);
  const [shown, how] = [stepsIn(await observe(page)), pick(['Stop', 'reload', 'Undo', 'goal'])];
  if (how === 'reload') await page.reload();
  else if (how === 'Undo') await button(page, 'Undo').click();
  else if (how === 'Stop') await button(page, 'Stop').click();
  if (how !== 'Undo') {
    await field(page, 'Effective samples').fill(goal || '100');
    await page.keyboard.press('Enter');
  }
  expect(stepsIn(await settled(page)), 'steps that were shown').toBeGreaterThanOrEqual(shown);
  return `a long run, then ${how}`;
}

export const ACTIONS = {
  async drop({ page, pick, inputs, seen }) {
    const name = pick(Object.keys(inputs));
    if (seen.rail.length > 6) return undefined;
    await drop(page, inputs[name]);
    await page.getByText('Reading the files').waitFor({ state: 'detached' });
    return `drop ${name}`;
  },
  screen: pressing('go to', (page) => page.locator('header nav button:not([aria-current])')),
  tab: pressing('tab', (page) => page.getByRole('tab', { selected: false })),
  select: pressing('select', (page) => page.locator('.rail-name')),
  tick: pressing('tick', (page) => page.locator('.rail input')),
  check: pressing('check', (page) => page.locator('aside.settings .check input')),
  remove: pressing('press', (page) => page.locator('.rail').getByRole('button', { name: /^Remove/ })),
  undo: pressing('press', named(/^Undo$/)),
  redo: pressing('press', named(/^Redo$/)),
  press: pressing(
    'press',
    named(
      /^(Add to the workspace|Explore it|Fit it|Try again|Reset the|Pin as|Back to|Delete |Undo the|Send back|Sample it)/,
    ),
  ),
  run: pressing('press', (page) => page.locator('.run-controls .primary')),
  edit,
  async editTwice(context) {
    const label = context.pick(
      context.seen.fields.map(([text]) => text).filter((text) => /Burn-in|rows where|ℓ|Seed/.test(text) && TEXTS[text]),
    );
    return label && `${await edit(context, label)}, then ${await edit(context, label)}`;
  },
  async choose({ page, pick, seen }) {
    const label = pick(seen.fields.map(([text]) => text).filter((text) => CHOICES.includes(text)));
    if (!label) return undefined;
    await unfold(page);
    const values = await field(page, label)
      .locator('option')
      .evaluateAll((all) => all.map(({ value }) => value));
    const value = pick(values.filter((offered) => !AVOIDED.includes(offered)));
    await field(page, label).selectOption({ value });
    return `${label} = ${value}`;
  },
  async form({ page, pick, seen }) {
    await unfold(page);
    const action = pick(await page.locator('form [type=submit]').allTextContents());
    if (!action) return undefined;
    const texts = pick(FORMS[action]);
    for (const [label, text] of Object.entries(texts)) await field(page, label).fill(text);
    await button(page, action).focus();
    expect((await observe(page)).workspace, 'nothing is committed by leaving a field').toEqual(seen.workspace);
    await button(page, action).click();
    const { sample, screen } = (await observe(page)).workspace;
    if (screen === 'sample' && (await page.locator('form .fault').count()) === 0)
      expect(sample.priors.gaussians.tau).toEqual({ mean: Number(texts.Mean), sd: Number(texts.Width) });
    return `${action} ${JSON.stringify(texts)}`;
  },
  async cancel(context) {
    const done = await edit(context);
    const cancelled = await context.page.evaluate(() => {
      const cancel = document.querySelector('main .working button');
      cancel?.click();
      return Boolean(cancel);
    });
    return done && (cancelled ? `${done}, cancelled` : done);
  },
  interruptRun,
  async reload({ page, seen }) {
    await page.reload();
    const after = await settled(page);
    expect(after.workspace).toEqual(seen.workspace);
    // A chain that was sampled here comes back rounded, which may move a line.
    const isExact =
      !Object.values(seen.workspace.drops).some(({ result }) => result) || seen.workspace.screen === 'lite';
    const isComparable =
      isExact ||
      (seen.workspace.screen === 'explore' &&
        !seen.workspace.items.some((item) => item.visible && seen.workspace.drops[item.drop].result));
    if (
      isComparable &&
      seen.figure &&
      seen.tab !== 'Foregrounds' &&
      seen.tab !== 'One pair' &&
      seen.tab !== 'Convergence'
    )
      expect(after.drawing, 'the figure, drawn afresh').toEqual(seen.drawing);
    return 'reload';
  },
  async back({ page }) {
    if (!(await page.evaluate(() => navigation.canGoBack))) return undefined;
    await page.goBack();
    return 'Back';
  },
};
