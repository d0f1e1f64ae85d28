import { range } from '../../../api/parameters';

/** A drawing of acoustic peaks, for decoration: not a computed spectrum. */
const peaks = (x: number) => 62 - Math.exp(-x / 95) * (14 + 56 * Math.sin(x / 15.5) ** 2) * Math.min(1, 0.3 + x / 30);
const line = (height: (x: number) => number) =>
  range(0, 111)
    .map((k) => `${10 + 2 * k},${height(2 * k).toFixed(1)}`)
    .join(' ');
const falling = (floor: number) => (x: number) =>
  62 - 17 * Math.log(1 + 22 * Math.exp(-x / 38) * (1 + 0.3 * Math.cos(x / 5.5)) + floor * (x / 220) ** 2);

export function Sketch({ kind }: { kind: 'chain' | 'experiments' | 'survey' }) {
  return (
    <svg className="sketch" viewBox="0 0 240 70" aria-hidden="true">
      {kind === 'chain' && (
        <>
          <path className="pale" d="M22 8c16-4 14 26 40 34s50 6 46 16-46 8-66-4S10 11 22 8Z" />
          <path className="solid" d="M30 27c6 0 10 13 30 19s26 7 22 10-24 1-36-7-21-22-16-22Z" />
          <path className="ink" d="M116 35h22m-6-5 6 5-6 5" />
          <g transform="rotate(-20 188 35)">
            <ellipse className="pale" cx="188" cy="35" rx="41" ry="21" />
            <ellipse className="solid" cx="188" cy="35" rx="25" ry="12.5" />
          </g>
        </>
      )}
      {kind === 'experiments' && (
        <>
          <polyline className="ink" points={line(peaks)} />
          {range(1, 18).map((k) => (
            <path key={k} className="bar" d={`M${10 + 12 * k} ${peaks(12 * k) - 4 + 2.5 * Math.sin(7 * k)}v8`} />
          ))}
        </>
      )}
      {kind === 'survey' && (
        <>
          {[0.8, 2, 5].map((floor) => (
            <polyline key={floor} className="faint" points={line(falling(floor))} />
          ))}
          <polyline className="bar" points={line(falling(0))} />
        </>
      )}
    </svg>
  );
}
