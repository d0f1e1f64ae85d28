import { type Axes, answersTo, type Layout } from '../../../api/files';
import type { Item } from '../../../api/workspace';
import { changeItem } from '../../workspace/store';

const ANSWERS: Record<Layout | Axes, string> = {
  cosmomc: 'Weight, −ln posterior, then parameters (CosmoMC, GetDist)',
  multinest: 'Weight, −2 ln L, then parameters (MultiNest, PolyChord)',
  'equal-weights': 'Parameters, then ln L (MultiNest’s equal weights)',
  table: 'Every column is a parameter',
  'steps-first': 'Steps, walkers, parameters (emcee’s get_chain)',
  'walkers-first': 'Walkers, steps, parameters',
};

/** Asks how to read a file that does not say. The likeliest answer comes first, and none is taken unasked. */
export function Question({ item: { id, source } }: { item: Item }) {
  if (source.kind !== 'chain') return null;
  return (
    <section className="prose" aria-label="How to read the file">
      <h2>What are the {source.format === 'npy' ? 'axes' : 'columns'}?</h2>
      <p>
        {source.paths[0]}: {source.question}.
      </p>
      {answersTo(source).map((read, k) => {
        const answer = 'axes' in read ? read.axes : read.format;
        return (
          <button
            type="button"
            key={answer}
            className={k ? undefined : 'primary'}
            onClick={() => changeItem(id, { read })}
          >
            {ANSWERS[answer]}
            {k === 0 && ': likeliest'}
          </button>
        );
      })}
    </section>
  );
}
