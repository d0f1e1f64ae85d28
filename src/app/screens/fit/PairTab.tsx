import { useState } from 'react';
import type { FitSettings } from '../../../core/analyses/fitting';
import { pairFigure } from '../../../core/figures/check-plots';
import type { Item } from '../../../core/formats/workspace';
import type { NormalFit } from '../../../core/normal/fit';
import { FigureOf } from '../../components/FigureView';
import { Select } from '../../components/fields';
import { JobStatus } from '../../components/status';
import { useRun } from '../../workspace/queries';

export function PairTab({
  item,
  settings,
  fit,
  stamps,
}: {
  item: Item;
  settings: FitSettings;
  fit: NormalFit;
  stamps: string[];
}) {
  const [picked, setPicked] = useState('');
  const { normal } = fit.map;
  const pairs = normal.flatMap((x, i) =>
    normal.slice(i + 1).map((y, k) => [`${i} ${i + 1 + k}`, `${x.name} and ${y.name}`] as const),
  );
  const chosen = (pairs.find(([key]) => key === picked) ?? pairs[0])?.[0];
  const [i, j] = chosen?.split(' ').map(Number) ?? [];
  const pair = useRun(item, chosen ? ['pair', settings, chosen] : undefined, (worker, options) =>
    worker.pair(options, item.settings, settings, i, j),
  );
  if (!chosen) return <p className="prose hint">A fit of one parameter has no pairs.</p>;
  return (
    <>
      <div className="prose">
        <Select label="Pair" value={chosen} options={pairs} onChange={setPicked} />
        <p className="hint">The fit begins with a 2D Gaussian through each pair’s 50 × 50 histogram.</p>
      </div>
      <JobStatus jobs={[pair]} />
      <FigureOf name="pair" value={pair.value} build={(own) => pairFigure(own, stamps)} />
    </>
  );
}
