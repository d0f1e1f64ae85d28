import { MODELS } from '../../api/content';
import { describeProvenance, Provenance } from '../../api/notices';
import type { Item } from '../../api/workspace';
import { changeItem } from '../workspace/store';
import { Section, Select } from './fields';
import { Result } from './Result';

/** For a chain or a fit whose files do not say. */
export function ModelStatement({ item, label = 'It was run in' }: { item: Item; label?: string }) {
  return (
    <Select
      label={label}
      value={item.model ?? ''}
      options={[['', 'Not stated'], ...MODELS.map(({ id, title }) => [id, title] as const)]}
      onChange={(model) => changeItem(item.id, { model: model || undefined })}
    />
  );
}

/** With `item`, a model that is not recorded can be stated. */
export function ProvenanceView({ provenance, old, item }: { provenance: Provenance; old: boolean; item?: Item }) {
  return (
    <Section title="Where this came from" open={false}>
      {item && (item.model ?? !provenance.model.id) && <ModelStatement item={item} />}
      <Result old={old}>
        <ul className="notices" aria-label="Where this came from">
          {describeProvenance(provenance).map(([heading, text], k) => (
            <li key={k}>
              <strong>{heading}:</strong> {text}
            </li>
          ))}
        </ul>
      </Result>
    </Section>
  );
}
