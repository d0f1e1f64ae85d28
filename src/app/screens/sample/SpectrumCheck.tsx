import { useMemo, useState } from 'react';
import { sampleRequest } from '../../../core/analyses/views';
import { sum } from '../../../core/numerics/matrix';
import { Section } from '../../components/fields';
import { dataWorkerWith } from '../../workspace/engine';
import { useWorkspace } from '../../workspace/store';
import { useAsync } from '../../workspace/use-job';

/** χ² of a spectrum from another code, against the data in use. */
export function SpectrumCheck() {
  const workspace = useWorkspace();
  const [file, setFile] = useState<File>();
  const question = useMemo(
    () => file && { request: sampleRequest(workspace), file: { path: file.name, blob: file } },
    [workspace, file],
  );
  const { value, error } = useAsync(
    question,
    async (options) =>
      question && (await dataWorkerWith(question.request.items)).chi2Of(options, question.request, question.file),
  );
  return (
    <Section title="Test a spectrum" open={false}>
      <p className="hint">Rows of ℓ, TT, TE, EE as D_ℓ in μK². Nuisance parameters take their priors’ centres.</p>
      <input type="file" aria-label="Spectrum file" onChange={({ target }) => setFile(target.files?.[0])} />
      {error ? (
        <p className="fault" role="alert">
          {error}
        </p>
      ) : (
        value && (
          <ul className="notices" aria-label="χ² of the spectrum">
            {value.map(({ name, chi2 }) => (
              <li key={name}>
                {name}: χ² = {chi2.toFixed(5)}
              </li>
            ))}
            <li>
              <strong>Total: χ² = {sum(value.map(({ chi2 }) => chi2)).toFixed(5)}</strong>
            </li>
          </ul>
        )
      )}
    </Section>
  );
}
