import { useState } from 'react';
import type { ExampleId } from '../../../api/content';
import { CATALOGUE } from '../../../api/content';
import { TextField } from '../../components/fields';
import { FileButtons } from '../../shell/FileButtons';
import { catalogueBase, downloadData, setCatalogueBase, USUAL_BASE } from '../../workspace/catalogue';
import { openExample } from '../../workspace/intake';
import { Sketch } from './Sketch';
import { Workspaces } from './Workspaces';

const EXAMPLES: [Exclude<ExampleId, 'table1'>, title: string, text: string][] = [
  ['chain', 'Fit a chain', 'A curved posterior, compressed to a mean and a covariance in normal parameters.'],
  ['experiments', 'Sample band powers', 'Four experiments like those of 2002. Watch the contours form.'],
  ['survey', 'Make a lite likelihood', 'Three bands with foregrounds, reduced to the CMB alone.'],
];

export function Start() {
  const [base, setBase] = useState(catalogueBase);
  return (
    <main className="stage wide start">
      <div className="start-page">
        <h1>Explore CMB likelihoods, from band powers to normal fits.</h1>
        <section className="drop-zone" aria-label="Open files">
          <div>
            <h2>Drop chains or band powers anywhere</h2>
            <p>
              CosmoMC, Cobaya, MontePython, CosmoSIS, PolyChord, MultiNest, emcee, candl and more. Files stay on this
              machine.
            </p>
          </div>
          <FileButtons primary labels={['Choose files', 'Choose a folder']} />
        </section>
        <Workspaces />
        <section className="examples" aria-label="Examples">
          {EXAMPLES.map(([id, title, text]) => (
            <button type="button" key={id} onClick={() => void openExample(id)}>
              <Sketch kind={id} />
              <strong>
                {title} <span className="tag">Simulated</span>
              </strong>
              <span>{text}</span>
            </button>
          ))}
        </section>
        <section className="catalogue" aria-label="Public data">
          <h2>Public data</h2>
          <ul>
            {CATALOGUE.map((entry) => (
              <li key={entry.id}>
                <div>
                  <strong>{entry.title}</strong>
                  <small>{entry.citation}</small>
                </div>
                <button
                  type="button"
                  aria-label={`Download ${entry.title}, ${entry.size}`}
                  onClick={() => void downloadData(entry)}
                >
                  Download {entry.size}
                </button>
              </li>
            ))}
            <li>
              <div>
                <strong>The published normal fit</strong>
                <small>Table 1 of Chu, Kaplinghat &amp; Knox (2003), corrected</small>
              </div>
              <button
                type="button"
                aria-label="Open the published normal fit"
                onClick={() => void openExample('table1')}
              >
                Open
              </button>
            </li>
          </ul>
          <details>
            <summary>Where downloads come from</summary>
            <TextField
              label="Base address"
              value={base}
              placeholder={USUAL_BASE}
              onChange={(text) => {
                setCatalogueBase(text);
                setBase(catalogueBase());
              }}
            />
            <p className="hint">
              A mirror must be on this page’s own host or on this machine. Every file is checked against its pinned
              checksum.
            </p>
          </details>
        </section>
      </div>
    </main>
  );
}
