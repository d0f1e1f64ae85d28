import { join } from 'node:path';
import type { Figure } from '../api/figures';
import { TABLE_FORMATS, type TextTable } from '../api/figures';
import { type Destination, type FileKind, fileAt } from './destinations';
import { figureOutput } from './figures';
import type { Output } from './output';

/** What is to be written, by name, before any of it is computed. A maker that returns nothing leaves its files out. */
export class Plan {
  readonly destinations: Destination[] = [];
  private readonly makers: (() => Promise<Output[]>)[] = [];

  constructor(private readonly folder: string) {}

  private add<T>(
    name: string,
    kinds: Record<string, FileKind>,
    make: () => Promise<T | undefined>,
    render: (path: string, result: T) => Output | Promise<Output>,
  ): void {
    const paths = Object.keys(kinds).map((extension) => join(this.folder, `${name}.${extension}`));
    this.destinations.push(...Object.values(kinds).map((kind, k) => fileAt(paths[k], kind)));
    this.makers.push(async () => {
      const result = await make();
      const outputs: Output[] = [];
      if (result) for (const path of paths) outputs.push(await render(path, result));
      return outputs;
    });
  }

  fit(name: string, make: () => Promise<string>): void {
    this.add(name, { json: 'fit' }, make, (path, json) => [path, () => [json]]);
  }

  figure(name: string, make: () => Promise<Figure | undefined>): void {
    this.add(name, { svg: 'svg', pdf: 'pdf' }, make, (path, figure) => figureOutput(path, figure));
  }

  table(name: string, make: () => Promise<TextTable>): void {
    this.add(name, { tex: 'tex', csv: 'csv' }, make, (path, table) => [
      path,
      () => [`${TABLE_FORMATS[path.endsWith('.tex') ? 'latex' : 'csv'](table)}\n`],
    ]);
  }

  async carryOut(): Promise<Output[]> {
    const outputs: Output[] = [];
    for (const make of this.makers) outputs.push(...(await make()));
    return outputs;
  }
}
