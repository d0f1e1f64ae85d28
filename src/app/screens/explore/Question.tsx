import type { ReadOptions } from '../../../core/formats/chains/source';
import type { Item } from '../../../core/formats/workspace';
import { changeItem } from '../../workspace/store';

const LAYOUTS: [ReadOptions, string][] = [
  [{ format: 'cosmomc' }, 'Weight, −ln posterior, then parameters (CosmoMC, GetDist)'],
  [{ format: 'multinest' }, 'Weight, −2 ln L, then parameters (MultiNest, PolyChord)'],
  [{ format: 'equal-weights' }, 'Parameters, then ln L (MultiNest’s equal weights)'],
  [{ format: 'table' }, 'Every column is a parameter'],
];
const AXES: [ReadOptions, string][] = [
  [{ axes: 'steps-first' }, 'Steps, walkers, parameters (emcee’s get_chain)'],
  [{ axes: 'walkers-first' }, 'Walkers, steps, parameters'],
];

/** Asks how to read a file that does not say. The likeliest answer is marked, and none is taken unasked. */
export function Question({ item: { id, source } }: { item: Item }) {
  if (source.kind !== 'chain') return null;
  return (
    <section className="prose" aria-label="How to read the file">
      <h2>What are the {source.format === 'npy' ? 'axes' : 'columns'}?</h2>
      <p>
        {source.paths[0]}: {source.question}.
      </p>
      {(source.format === 'npy' ? AXES : LAYOUTS).map(([read, text]) => (
        <button
          type="button"
          key={text}
          className={read.format === source.format ? 'primary' : undefined}
          onClick={() => changeItem(id, { read })}
        >
          {text}
          {read.format === source.format && ': likeliest'}
        </button>
      ))}
    </section>
  );
}
