import { splitHeader } from '../text/dialect';
import type { Table } from '../text/tables';

/** Lower case, without a column's number, units, punctuation or blanks: “2:D_ell [uK^2]” becomes “dell”. A sign stays. */
const plain = (name: string) =>
  name
    .toLowerCase()
    .replace(/^\d+:|[([].*/g, '')
    .replaceAll('ℓ', 'l')
    .replace(/(?<!^)[-+]|[^-+a-z0-9]/g, '');

/** Each line above the numbers, as the names of the columns that were read. */
export const headingsOf = ({ preamble, remarks }: Pick<Table, 'preamble' | 'remarks'>) =>
  preamble.map((line) =>
    splitHeader(line.replace(/ *[([].*?[)\]]/g, ''), { delimiter: '', decimalComma: false })
      .filter((_, k) => !remarks?.has(k))
      .map(plain),
  );
