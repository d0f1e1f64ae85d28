import type { Checkpoint } from '../job';
import type { DataSet } from '../likelihoods/data-set';
import { z } from '../zod';
import type { FileSet, SourceFile } from './files';

/** A data set, by the file that describes it. */
export const DataSource = z.object({
  kind: z.literal('data'),
  name: z.string(),
  path: z.string(),
  format: z.string(),
  variants: z.array(z.string()),
});
export type DataSource = z.output<typeof DataSource>;

type Recognition = Partial<Pick<DataSource, 'name' | 'variants'>> | undefined;

export interface DataFormat {
  id: string;
  /** Its folder holds tables of numbers that are not chains. */
  ownsFolder: boolean;
  /** Nothing if the file is not of this format. `head` is its first lines, if it has the name of a text file. */
  recognise(candidate: { file: SourceFile; set: FileSet; head: string }): Recognition | Promise<Recognition>;
  read(reading: { file: SourceFile; set: FileSet; variant?: string; checkpoint: Checkpoint }): Promise<DataSet>;
}
