import { parameter, segments } from '../../chains/chain';
import { noBurnIn } from '../../chains/run';
import { fileError } from '../../errors';
import type { Notice } from '../../notices/notice';
import { notice } from '../../notices/notice';
import { range, sum } from '../../numerics/matrix';
import { headerOf } from '../text/columns';
import { isTrue } from '../text/settings';
import { numberChains, readSamplerOutput, scaleInPlace, unitWeights } from './rows';
import type { ChainReader } from './source';

export const isStanHeader = (names: string[]) => names[0]?.toLowerCase() === 'lp__';

export function divergenceNotices(flags: Float64Array | undefined): Notice[] {
  const divergent = sum(flags ?? []);
  return divergent ? [notice('divergences', { transitions: divergent })] : [];
}

export const readStan: ChainReader = async (reading) => {
  const text = await readSamplerOutput(reading);
  const names = headerOf(text, isStanHeader);
  if (!names) throw fileError(reading.files[0].path, 'has no header beginning “lp__”');
  const { columns, lengths, scans } = text;
  const warmUp = scans.map(({ path, preamble }) => {
    const stated = (key: string) =>
      preamble.map((line) => new RegExp(`^#\\s*${key}\\s*=\\s*(\\w+)`).exec(line)?.[1]).find(Boolean);
    const method = stated('method') ?? 'sample';
    if (method !== 'sample') throw fileError(path, `comes from Stan’s “${method}” method, not from sampling`);
    const steps = isTrue(stated('save_warmup')) ? Number(stated('num_warmup') ?? stated('warmup') ?? 0) : 0;
    return Math.ceil(Math.ceil(steps / Number(stated('thin') ?? 1)) / (reading.options.every ?? 1));
  });
  const indices = range(0, names.length).filter((k) => !names[k].endsWith('__'));
  const label = (name: string) =>
    /^[a-z]\w*(\.\d+)+$/i.test(name)
      ? `\\text{${name.replace('.', '[').replaceAll('.', ',').replaceAll('_', '\\_')}]}`
      : '';
  const divergent: Float64Array | undefined = columns[names.indexOf('divergent__')];
  segments(lengths).forEach(([start, end], c) => divergent?.fill(0, start, Math.min(end, start + warmUp[c])));
  return {
    table: {
      parameters: indices.map((k) => parameter(names[k], { label: label(names[k]) })),
      columns: indices.map((k) => columns[k]),
      weights: unitWeights(columns[0].length),
      minusLogPosterior: scaleInPlace(columns[0], -1),
      lengths,
      numbers: numberChains(scans, text.notices),
      sampler: 'mcmc',
    },
    burnIn: sum(warmUp) ? { rows: warmUp, reason: 'the warm-up that Stan saved' } : noBurnIn('Stan saved no warm-up'),
    notices: [...text.notices, ...divergenceNotices(divergent)],
  };
};
