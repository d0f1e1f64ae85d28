// For tests only. It goes in src/core/formats. A file NAME.age holds an age in Gyr and its error.
import { formula } from '../formula/parse';
import type { Likelihood } from '../likelihoods/likelihood';
import type { DataFormat } from './data-format';
import { readText } from './files';

export const ages: DataFormat = {
  id: 'age',
  ownsFolder: false,
  recognise: ({ file }) => (file.path.endsWith('.age') ? {} : undefined),
  async read({ file }) {
    const [age, error] = (await readText(file)).split(' ').map(Number);
    const likelihood: Likelihood = {
      name: 'Oldest stars',
      parameters: [],
      needs: [{ kind: 'quantity', name: 'age' }],
      term: (prediction) => ({
        kind: 'formula',
        penalty: formula`((${prediction.quantity('age')} - ${age}) / ${error})^2 / 2`,
        points: 1,
      }),
    };
    const record = { name: likelihood.name, observations: [{ survey: 'Globular clusters', probe: 'age' }] };
    return { record, points: 1, noun: 'age', notices: [], likelihood: () => likelihood };
  },
};
