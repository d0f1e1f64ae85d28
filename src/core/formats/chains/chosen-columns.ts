import { indexOf } from '../../chains/chain';
import { info } from '../../errors';
import { memoryFile, readBytes, type SourceFile } from '../files';
import { columnInFile } from '../text/columns';
import type { ChainReader } from './source';

const HEAD_BYTES = 1 << 22;
/** Readers look at these, and at the first parameter, to tell a run's temperature and its restarts. */
const NEEDED = /^(chi2|minuslogprior)$/;

async function headOf(file: SourceFile): Promise<SourceFile> {
  const bytes = await readBytes(file, HEAD_BYTES);
  return memoryFile(file.path, bytes.subarray(0, Math.max(bytes.lastIndexOf(10), bytes.lastIndexOf(13)) + 1));
}

/** Reads only the named parameters. For text, a first reading of the files' heads tells which columns need never be stored. */
export function withChosenColumns(reader: ChainReader, names: readonly string[], isText: boolean): ChainReader {
  return async (reading) => {
    const skipped = new Set<number>();
    if (isText) {
      const { table } = await reader({ ...reading, files: await Promise.all(reading.files.map(headOf)) });
      const chosen = names.map((name) => indexOf(table, name));
      table.parameters.forEach(({ name }, k) => {
        if (k > 0 && !chosen.includes(k) && !NEEDED.test(name)) skipped.add(columnInFile(table.columns[k]));
      });
      skipped.delete(-1);
    }
    const { table, notices, ...rest } = await reader({ ...reading, skipped });
    const indices = [...new Set(names)].map((name) => indexOf(table, name));
    return {
      ...rest,
      table: {
        ...table,
        parameters: indices.map((k) => table.parameters[k]),
        columns: indices.map((k) => table.columns[k]),
      },
      notices: [...notices, info(`${indices.length} of the ${table.parameters.length} parameters were loaded.`)],
    };
  };
}
