import { useState } from 'react';
import { RECIPE } from '../../../api/content';
import { dataOf, posteriorOf } from '../../../api/workspace';
import { Section } from '../../components/fields';
import { Result } from '../../components/Result';
import { ask, dropFiles } from '../../workspace/engine';
import { describeRequest } from '../../workspace/queries';
import { newId, useWorkspace } from '../../workspace/store';
import { useAsync } from '../../workspace/use-job';

/** χ² of a spectrum from another code, against the band powers in use. */
export function SpectrumCheck() {
  const workspace = useWorkspace();
  const [spectrum, setSpectrum] = useState<{ drop: string; path: string }>();
  const { model, recipe, data: inUse } = posteriorOf(workspace);
  const { value, error, old } = useAsync(
    spectrum && JSON.stringify([spectrum, model, recipe, inUse]),
    async (options) => {
      const items = workspace.items.filter(({ sampled }) => sampled);
      const infos = await Promise.all(items.map((item) => ask(describeRequest(item), options)));
      const data = items.filter((_, k) => infos[k].types.length > 0).map(dataOf);
      return spectrum && ask({ kind: 'logLike', data, spectrum, recipe: recipe && model === RECIPE.model }, options);
    },
  );
  const take = (blob: File | undefined) => {
    const drop = newId();
    if (blob) dropFiles.set(drop, [{ path: blob.name, blob }]);
    setSpectrum(blob && { drop, path: blob.name });
  };
  return (
    <Section title="Test a spectrum" open={false}>
      <p className="hint">Rows of ℓ, TT, TE, EE as D_ℓ in μK². Nuisance parameters take their priors’ centres.</p>
      <input type="file" aria-label="Spectrum file" onChange={({ target }) => take(target.files?.[0])} />
      {error ? (
        <p className="fault" role="alert">
          {error}
        </p>
      ) : (
        value && (
          <Result old={old}>
            <ul className="notices" aria-label="χ² of the spectrum">
              {value.parts.map(({ name, chi2 }, k) => (
                <li key={k}>
                  {name}: χ² = {chi2.toFixed(5)}
                </li>
              ))}
              <li>
                <strong>Total: χ² = {value.chi2.toFixed(5)}</strong>
              </li>
            </ul>
          </Result>
        )
      )}
    </Section>
  );
}
