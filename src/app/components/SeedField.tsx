import { Seed } from '../../api/inputs';
import type { Item } from '../../api/workspace';
import { changeItem } from '../workspace/store';
import { NumberField } from './fields';

export function SeedField({ item, label = 'Seed' }: { item: Item; label?: string }) {
  return (
    <NumberField
      label={label}
      whole
      least={0}
      most={2 ** 31 - 1}
      value={item.seed}
      onChange={(seed) => changeItem(item.id, { seed: Seed.parse(seed) })}
    />
  );
}
