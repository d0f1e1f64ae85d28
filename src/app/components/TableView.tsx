import { useState } from 'react';
import { type Cell, TABLE_FORMATS, type TextTable, textOf, withNotes } from '../../api/figures';
import { say } from '../workspace/store';
import { task } from '../workspace/tasks';
import { useStanding } from './Result';
import { Tex } from './Tex';

const COPIES = { latex: 'LaTeX', markdown: 'Markdown', csv: 'CSV' } as const;
/** Longer tables get a search box, and show this many rows at first. */
const LONG = 20;
const PAGE = 150;

const Heading = ({ cell }: { cell: Cell }) => (typeof cell === 'string' ? cell : <Tex {...cell} />);

/** Numbers stay text, so that they can be selected. Unequal errors are stacked. */
function Value({ cell }: { cell: Cell }) {
  const text = textOf(cell);
  const [, before, above, below, after] = /^(\(?-?[\d.]+) ([-+][\d.]+) ([-+][\d.]+)(.*)$/.exec(text) ?? [];
  if (!before) return text;
  return (
    <>
      {before}{' '}
      <span className="errors">
        <span>{above}</span> <span>{below}</span>
      </span>
      {after}
    </>
  );
}

/** `subject` names what it is of. */
export function TableView({ table: given, caption, subject }: { table: TextTable; caption: string; subject?: string }) {
  const { old, notes } = useStanding();
  const table = withNotes(given, notes);
  const [query, setQuery] = useState('');
  const [most, setMost] = useState(PAGE);
  const wanted = table.rows.length > LONG ? query.trim().toLowerCase() : '';
  const rows = table.rows.filter(([first]) => textOf(first).toLowerCase().includes(wanted));
  const copy = (format: keyof typeof COPIES) =>
    task('Copying', async () => {
      await navigator.clipboard.writeText(`${TABLE_FORMATS[format]({ ...table, rows })}\n`);
      say('info', `Copied as ${COPIES[format]}.`);
    });
  return (
    <section className="table">
      <div className="toolbar">
        <h2>{subject ? `${caption}: ${subject}` : caption}</h2>
        {table.rows.length > LONG && (
          <input
            type="search"
            aria-label={`Filter ${caption}`}
            placeholder="Filter"
            value={query}
            onChange={({ target }) => setQuery(target.value)}
          />
        )}
        {(Object.keys(COPIES) as (keyof typeof COPIES)[]).map((format) => (
          <button
            type="button"
            key={format}
            disabled={old}
            aria-label={`Copy ${caption} as ${COPIES[format]}`}
            onClick={() => void copy(format)}
          >
            {COPIES[format]}
          </button>
        ))}
      </div>
      <table aria-label={caption}>
        <thead>
          <tr>
            {table.header.map((cell, k) => (
              <th key={k} scope="col">
                {cell === '' ? <span className="unseen">Row</span> : <Heading cell={cell} />}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, most).map(([first, ...cells], i) => (
            <tr key={i}>
              <th scope="row">
                <Heading cell={first} />
              </th>
              {cells.map((cell, k) => (
                <td key={k}>
                  <Value cell={cell} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > most && (
        <button type="button" data-repeats onClick={() => setMost(most + PAGE)}>
          Show more of the {rows.length} rows
        </button>
      )}
      {table.notes?.map((note) => (
        <p key={note} className="hint">
          {note}
        </p>
      ))}
    </section>
  );
}
