import { quoteName } from '../core/formula/parse';
import type { Item } from './workspace';

/** A name in backticks, or a bare one that is no part of a number and is not called as a function. */
const NAME = /`([^`]*)`|(?<![\p{L}\p{N}_.])([\p{L}_][\p{L}\p{N}_]*)(?![\p{L}\p{N}_]|\s*\()/gu;

/** An item's formulas and its fit, when one of its parameters takes a new name. */
export function followingRename({ settings, fit }: Item, from: string, to: string): Pick<Item, 'settings' | 'fit'> {
  const follow = (formula: string) =>
    formula.replace(NAME, (whole, quoted?: string, bare?: string) =>
      (quoted ?? bare) === from ? quoteName(to) : whole,
    );
  const { cut, logWeight, derived } = settings;
  return {
    settings: {
      ...settings,
      cut: cut && follow(cut),
      logWeight: logWeight && follow(logWeight),
      derived: derived?.map((parameter) => ({ ...parameter, formula: follow(parameter.formula) })),
    },
    fit: {
      ...fit,
      ...(fit.formulas && { formulas: fit.formulas.map(follow) }),
      ...(fit.parameters && { parameters: fit.parameters.map((name) => (name === from ? to : name)) }),
    },
  };
}
