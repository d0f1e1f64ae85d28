import type { Typeset } from '../../api/figures';
import { FALLBACK_SIZE } from '../../api/figures';
import { figureWorker } from '../workspace/engine';
import { useAsync } from '../workspace/use-job';

const known = new Map<string, Promise<Typeset>>();
let batch: { texts: string[]; results: Promise<Typeset[]> } | undefined;

/** Labels that are asked for together go to the worker together. */
function typeset(tex: string): Promise<Typeset> {
  if (!batch) {
    const texts: string[] = [];
    const results = Promise.resolve().then(() => {
      batch = undefined;
      return figureWorker().formulas({}, texts);
    });
    batch = { texts, results };
  }
  const index = known.has(tex) ? -1 : batch.texts.push(tex) - 1;
  const result = known.get(tex) ?? batch.results.then((all) => all[index]);
  known.set(tex, result);
  return result;
}

/** Typeset maths. `text` is shown until it is ready, and is what a screen reader says. */
export function Tex({ tex, text }: { tex: string; text: string }) {
  const { value } = useAsync(tex, () => typeset(tex), tex);
  if (!value) return <span>{text}</span>;
  const { glyphs, width, ascent, descent } = value;
  return (
    <span className="tex" title={text}>
      <svg
        aria-hidden="true"
        viewBox={`0 ${-ascent} ${width} ${ascent + descent}`}
        style={{ width: `${width}em`, height: `${ascent + descent}em`, verticalAlign: `${-descent}em` }}
      >
        {glyphs.map((glyph, k) =>
          'outline' in glyph ? (
            <path key={k} d={glyph.outline} transform={`matrix(${glyph.transform.join(' ')})`} />
          ) : (
            <text key={k} fontSize={FALLBACK_SIZE} transform={`matrix(${glyph.transform.join(' ')})`}>
              {glyph.character}
            </text>
          ),
        )}
      </svg>
      <span className="unseen">{text}</span>
    </span>
  );
}
