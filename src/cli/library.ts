// The package's entry point in Node.

import type { Opened } from '../api/published';
import { Session } from '../api/session';
import { open } from './disk';
import { NODE } from './platform';

export * from '../api/published';

export class NodeSession extends Session {
  /** A file, a folder, a zip or a chain root. */
  async open(path: string): Promise<Opened> {
    const { set, sources, notices } = await open(path);
    const drop = this.attach(set);
    return {
      drop,
      inputs: sources.flatMap((source) => (source.kind === 'workspace' ? [] : { drop, source })),
      notices,
    };
  }
}

export const createSession = () => new NodeSession(NODE);
