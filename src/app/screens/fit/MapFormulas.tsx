import { PUBLISHED_MAPS } from '../../../api/content';
import type { NormalFit } from '../../../api/parameters';
import { parse, texByName, toTex } from '../../../api/parameters';
import { Tex } from '../../components/Tex';

export function MapFormulas({ fit: { map, kept } }: { fit: NormalFit }) {
  const labels = PUBLISHED_MAPS.find(({ id }) => id === map.kind)?.labels ?? {};
  const steps = Object.entries(labels).map(([name, label]) => ({ name, label }));
  const texFor = texByName([...map.parameters, ...steps]);
  const held = map.parameters.flatMap(({ name, prior }) => (prior ? `${name} = ${prior.mean} ± ${prior.sd}` : []));
  return (
    <div className="prose">
      <h2>Normal parameters: {map.normal.map(({ name }) => name).join(', ')}</h2>
      {map.forward.length === 0 && (
        <p>
          {map.kind === 'auto'
            ? 'No map does better on held-out rows, so the parameters are left as they are.'
            : 'These are the chain’s own parameters.'}
        </p>
      )}
      <ul className="formulas" aria-label="Formulas">
        {map.forward.map(([name, text], k) => (
          <li key={k}>
            <Tex tex={`\\displaystyle ${texFor(name)} = ${toTex(parse(text), texFor)}`} text={`${name} = ${text}`} />
          </li>
        ))}
      </ul>
      <p className="hint">
        The Gaussian is a density in the normal parameters. In {map.parameters.map(({ name }) => name).join(', ')} it is
        multiplied by the Jacobian of these formulas
        {kept < 0.995 && `, and cut by the prior’s bounds, which keep ${Math.round(100 * kept)}% of it`}. It is a
        posterior, so it holds the chain’s priors
        {held.length > 0 && `, among them ${held.join(' and ')}`}.
        {map.forward.some(([, text]) => text.includes('ndtr')) && ' Φ is the unit Gaussian’s distribution function.'}
      </p>
    </div>
  );
}
