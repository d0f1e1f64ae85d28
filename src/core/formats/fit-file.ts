import type { Parameter } from '../chains/chain';
import { fileError, messageOf, type Notice } from '../errors';
import { namesIn } from '../formula/expression';
import { resolve } from '../formula/parse';
import { LIMITS } from '../limits';
import type { NormalFit } from '../normal/fit';
import { Mapping } from '../normal/mapping';
import type { Verdict } from '../normal/verdict';
import { fromRows, toRows } from '../numerics/matrix';
import { parseDocument, prettyJson } from './documents';
import { readText, type SourceFile } from './files';
import { positiveFactor, symmetrised } from './text/matrices';
import { validate } from './text/schema';
import { z } from './text/zod';

/** A fit as it is stored and passed on. */
export interface SavedFit {
  kind: 'fit';
  name: string;
  fit: NormalFit;
  verdict: Verdict;
  /** Warnings about the chain that was fitted, such as that it is simulated. */
  notices: Notice[];
}

const FIT_VERSION = 1;

const DENSITY_NOTE =
  'mean and covariance describe a Gaussian in the normal parameters, before any cut. The density in the original parameters is that Gaussian ' +
  'times the Jacobian of forward, inside the bounds, over kept. It is a posterior: it holds the chain’s priors.';

/** JSON has no infinity, so an open bound is null. */
const bound = (open: number) =>
  z
    .number()
    .nullable()
    .transform((value) => value ?? open);
const StoredParameter = z.object({
  name: z.string().min(1),
  label: z.string(),
  derived: z.boolean(),
  lower: bound(-Infinity),
  upper: bound(Infinity),
  prior: z.object({ mean: z.number(), sd: z.number().positive() }).optional(),
  quantity: z.object({ id: z.string(), scale: z.number().positive() }).optional(),
});
const Definitions = z.array(z.tuple([z.string(), z.string()])).max(10 * LIMITS.fitParameters);
const StoredNotices = z.array(z.object({ level: z.enum(['info', 'warning']), text: z.string() }));

const StoredFit = z.object({
  name: z.string(),
  verdict: z.object({ good: z.boolean(), sentence: z.string() }),
  notices: StoredNotices,
  method: z.enum(['pairwise', 'cut-gaussian', 'published']),
  map: z.string(),
  parameters: z.array(StoredParameter).min(1).max(LIMITS.fitParameters),
  normal: z.array(z.object({ name: z.string(), label: z.string() })),
  forward: Definitions,
  inverse: Definitions.optional(),
  derived: z.array(StoredParameter),
  centre: z.array(z.number()),
  mean: z.array(z.number()),
  covariance: z.array(z.array(z.number())),
  kept: z.number().positive().max(1),
});

export function fitJson({ name, fit, verdict, notices }: SavedFit): string {
  const { kind, parameters, normal, forward, inverse, derived, centre } = fit.map;
  const stored = ({ name: own, label, derived: isDerived, lower, upper, prior, quantity }: Parameter) => ({
    name: own,
    label,
    derived: isDerived,
    lower,
    upper,
    prior,
    quantity,
  });
  return prettyJson({
    format: 'normalite-fit',
    version: FIT_VERSION,
    name,
    verdict,
    notices,
    density: DENSITY_NOTE,
    method: fit.method,
    map: kind,
    parameters: parameters.map(stored),
    normal,
    forward,
    inverse,
    derived: derived.map(stored),
    centre,
    mean: [...fit.mean],
    covariance: toRows(fit.covariance),
    kept: fit.kept,
  });
}

export async function readFit(file: SourceFile): Promise<SavedFit> {
  const { path } = file;
  const stored = validate(StoredFit, parseDocument(path, await readText(file), 'normalite-fit', FIT_VERSION), path);
  const { name, verdict, notices, method, map: kind, mean, covariance: rows, kept, ...rest } = stored;
  const size = rest.parameters.length;
  if ([rest.normal, rest.centre, mean, rows, ...rows].some(({ length }) => length !== size))
    throw fileError(path, `normal, centre, mean and covariance must all be of size ${size}`);
  const covariance = symmetrised(path, fromRows(rows).data, size);
  positiveFactor(path, covariance);
  const map = { kind, ...rest };
  try {
    const mapping = new Mapping(map);
    const derived = map.derived.map(
      (own) => mapping.quantities.get(own.name) ?? { kind: 'name' as const, name: own.name },
    );
    const inverse = resolve(map.inverse ?? []);
    const strays = [
      ...namesIn(...mapping.normal, ...derived).filter((own) => !mapping.names.includes(own)),
      ...namesIn(...mapping.names.flatMap((own) => inverse.get(own) ?? [])).filter(
        (own) => !map.normal.some((normal) => normal.name === own),
      ),
    ];
    if (strays.length) throw new Error(`${strays[0]} is not defined`);
  } catch (error) {
    throw fileError(path, `its formulas are faulty: ${messageOf(error)}`);
  }
  return { kind: 'fit', name, verdict, notices, fit: { map, mean: Float64Array.from(mean), covariance, kept, method } };
}
