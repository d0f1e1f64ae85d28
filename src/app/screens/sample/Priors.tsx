import { useState } from 'react';
import { MODELS } from '../../../api/content';
import { rangeText } from '../../../api/naming';
import { type BestFitReport, isBounded, type PriorSettings } from '../../../api/parameters';
import { boundsIn } from '../../../api/workspace';
import { Entry } from '../../components/Form';
import { RangeFields, Section, Select, without } from '../../components/fields';
import { PriorEditor } from '../../components/PriorEditor';
import { Result } from '../../components/Result';
import { changeSample, useWorkspace } from '../../workspace/store';

function InForce({ report: { priors, parameters } }: { report: BestFitReport }) {
  const flat = parameters.filter(({ derived }) => !derived).map(({ name }) => name);
  const ranges = parameters.filter(isBounded).map(({ name, lower, upper }) => rangeText(name, lower, upper));
  return (
    <ul className="notices" aria-label="Priors in force">
      {priors.map(({ text }) => (
        <li key={text}>{text}</li>
      ))}
      <li>
        Flat in {flat.join(', ')} otherwise{ranges.length > 0 && `, with ${ranges.join(', ')}`}.
      </li>
    </ul>
  );
}

export function Priors({ report, old }: { report?: BestFitReport; old: boolean }) {
  const { model, priors } = useWorkspace().sample;
  const [picked, setPicked] = useState('');
  // The model's own are known even when the priors allow no best fit.
  const { free = [], derived = [] } = MODELS.find(({ id }) => id === model) ?? {};
  const parameters = report?.parameters ?? [...free, ...derived];
  const bounded = parameters.find(({ name }) => name === picked) ?? parameters.at(0);
  const { bounds = {} } = priors;
  const set = (edit: PriorSettings) => changeSample({ priors: { ...priors, ...edit } });
  return (
    <Section title="Priors" open={false}>
      <Result old={old}>{report && <InForce report={report} />}</Result>
      <PriorEditor
        names={parameters.map(({ name }) => name)}
        hasPrior={(name) =>
          report?.priors.some(({ names }) => names.includes(name) || names.includes(`log(${name})`)) ?? false
        }
        gaussians={priors.gaussians}
        onChange={(gaussians) => set({ gaussians })}
      />
      {boundsIn(priors).map(([name, lower, upper]) => (
        <Entry
          key={name}
          text={rangeText(name, lower, upper)}
          removal={`Undo the bounds on ${name}`}
          onRemove={() => set({ bounds: without(bounds, name) })}
        />
      ))}
      {bounded && (
        <>
          <Select
            label="Narrow"
            value={bounded.name}
            options={parameters.map(({ name }) => [name, name] as const)}
            onChange={setPicked}
          />
          <RangeFields
            key={bounded.name}
            range={bounds[bounded.name]}
            placeholders={[`${bounded.lower}`, `${bounded.upper}`]}
            onChange={(edit) => set({ bounds: { ...bounds, [bounded.name]: { ...bounds[bounded.name], ...edit } } })}
          />
        </>
      )}
      {boundsIn(priors).length + Object.keys(priors.gaussians ?? {}).length > 0 && (
        <button type="button" onClick={() => changeSample({ priors: {} })}>
          Reset the priors
        </button>
      )}
    </Section>
  );
}
