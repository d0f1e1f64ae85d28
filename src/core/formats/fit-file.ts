import { fileError, messageOf } from '../errors';
import { namesIn } from '../formula/expression';
import { resolve } from '../formula/parse';
import { LIMITS } from '../limits';
import { Mapping } from '../normal/mapping';
import type { SavedFit } from '../normal/saved-fit';
import { fromRows, toRows } from '../numerics/matrix';
import { Provenance, UNKNOWN, withNotices } from '../provenance/provenance';
import { validate } from '../validate';
import { z } from '../zod';
import { parseDocument, prettyJson } from './documents';
import { readText, type SourceFile } from './files';
import { migratedNotice } from './provenance-line';
import { positiveFactor, symmetrised } from './text/matrices';

const FIT_VERSION = 2;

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
  periodic: z.boolean().optional(),
  prior: z.object({ mean: z.number(), sd: z.number().positive() }).optional(),
  quantity: z.object({ id: z.string(), scale: z.number().positive() }).optional(),
});
const Definitions = z.array(z.tuple([z.string(), z.string()])).max(10 * LIMITS.fitParameters);

const StoredFit = z.object({
  name: z.string(),
  verdict: z.object({ good: z.boolean(), sentence: z.string(), stamp: z.string().optional() }),
  provenance: Provenance,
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

const FirstVersion = z.looseObject({
  notices: z.array(z.object({ level: z.enum(['info', 'warning']), text: z.string() })),
});

/** Version 1 kept the chain's warnings, and nothing else of where it came from. */
function fromFirstVersion(document: unknown, path: string) {
  const { notices, ...rest } = validate(FirstVersion, document, path);
  return { ...rest, provenance: withNotices(UNKNOWN, notices.map(migratedNotice)) };
}

export function fitJson({ name, fit, verdict, provenance }: SavedFit): string {
  const { kind, parameters, normal, forward, inverse, derived, centre } = fit.map;
  return prettyJson({
    format: 'normalite-fit',
    version: FIT_VERSION,
    name,
    verdict,
    density: DENSITY_NOTE,
    method: fit.method,
    map: kind,
    parameters,
    normal,
    forward,
    inverse,
    derived,
    centre,
    mean: [...fit.mean],
    covariance: toRows(fit.covariance),
    kept: fit.kept,
    provenance,
  });
}

export async function readFit(file: SourceFile): Promise<SavedFit> {
  const { path } = file;
  const stored = validate(
    StoredFit,
    parseDocument(path, await readText(file), 'normalite-fit', [fromFirstVersion]),
    path,
  );
  const { name, verdict, provenance, method, map: kind, mean, covariance: rows, kept, ...rest } = stored;
  const size = rest.parameters.length;
  if ([rest.normal, rest.centre, mean, rows, ...rows].some(({ length }) => length !== size))
    throw fileError(path, `normal, centre, mean and covariance must all be of size ${size}`);
  const covariance = symmetrised(path, fromRows(rows).data, size);
  positiveFactor(path, covariance);
  const map = { kind, ...rest };
  try {
    const mapping = new Mapping(map);
    const derived = map.derived.map(
      (parameter) => mapping.quantities.get(parameter.name) ?? { kind: 'name' as const, name: parameter.name },
    );
    const inverse = resolve(map.inverse ?? []);
    const strays = [
      ...namesIn(...mapping.normal, ...derived).filter((used) => !mapping.names.includes(used)),
      ...namesIn(...mapping.names.flatMap((name) => inverse.get(name) ?? [])).filter(
        (candidate) => !map.normal.some((normal) => normal.name === candidate),
      ),
    ];
    if (strays.length) throw new Error(`${strays[0]} is not defined`);
  } catch (error) {
    throw fileError(path, `its formulas are faulty: ${messageOf(error)}`);
  }
  return { name, verdict, provenance, fit: { map, mean: Float64Array.from(mean), covariance, kept, method } };
}
