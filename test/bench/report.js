const rows = [];

export async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { value, seconds: (performance.now() - start) / 1000 };
}

/** The median of a few runs. `work` returns the seconds that count. */
export async function median(work, runs = 3) {
  const seconds = [];
  for (let k = 0; k < runs; k++) seconds.push(await work());
  return seconds.sort((a, b) => a - b)[runs >> 1];
}

export const secondsOf = async (work) => (await timed(work)).seconds;
const shown = (seconds) => `${+seconds.toPrecision(seconds < 10 ? 2 : 3)} s`;

/** `peer` is a name and its seconds, and `ratio` the speed-up aimed at. `limit` is an aim in seconds. */
export function report(work, seconds, { peer, ratio, limit, note } = {}) {
  const achieved = peer && peer[1] / seconds;
  const target = ratio ? `${ratio}×` : limit ? shown(limit) : '';
  const missed = ratio ? achieved < ratio : seconds > limit;
  const cells = [
    work,
    [shown(seconds), note].filter(Boolean).join(', '),
    peer ? `${peer[0]}: ${shown(peer[1])}` : '',
    achieved ? `${+achieved.toPrecision(2)}×` : '',
    missed ? `${target}, missed` : target,
  ];
  rows.push(`| ${cells.join(' | ')} |`);
  console.error(rows.at(-1));
}

export const table = () =>
  ['| Work | normalite | Peer | Ratio | Target |', '|---|---|---|---|---|', ...rows].join('\n');
