import { useState } from 'react';
import { pairFigure } from '../../../api/figures';
import type { NormalFit } from '../../../api/parameters';
import type { Item } from '../../../api/workspace';
import { fitOf } from '../../../api/workspace';
import { FigureOf } from '../../components/FigureView';
import { Select } from '../../components/fields';
import { Result } from '../../components/Result';
import { JobStatus } from '../../components/status';
import { useAnswer } from '../../workspace/queries';

export function PairTab({ item, fit, stamps }: { item: Item; fit: NormalFit; stamps: string[] }) {
  const [picked, setPicked] = useState('');
  const { normal } = fit.map;
  const pairs = normal.flatMap((x, i) =>
    normal.slice(i + 1).map((y, k) => [`${i} ${i + 1 + k}`, `${x.name} and ${y.name}`] as const),
  );
  const chosen = (pairs.find(([key]) => key === picked) ?? pairs[0])?.[0];
  const [i, j] = chosen?.split(' ').map(Number) ?? [];
  const pair = useAnswer(chosen !== undefined && { kind: 'fitPair', ...fitOf(item), pair: [i, j] }, item.id);
  if (!chosen) return <p className="prose hint">A fit of one parameter has no pairs.</p>;
  return (
    <>
      <div className="prose">
        <Select label="Pair" value={chosen} options={pairs} onChange={setPicked} />
        <p className="hint">The fit begins with a 2D Gaussian through each pair’s 50 × 50 histogram.</p>
      </div>
      <JobStatus jobs={[pair]} />
      <Result old={pair.old}>
        <FigureOf name="pair" value={pair.value} build={(result) => pairFigure(result, stamps)} />
      </Result>
    </>
  );
}
