import { createSession } from '../../dist/cli/library.js';
import { scratch } from './cli.js';
import { dataPath } from './data.js';

/** The published library, with short ways to open things. */
export function library() {
  const session = createSession();
  const open = async (path) => (await session.open(path)).inputs;
  return {
    session,
    ask: (kind, request, options) => session.run({ kind, ...request }, options),
    real: async (path) => (await open(dataPath(path)))[0],
    /** `files` is contents by path. */
    made: async (files) => (await open(scratch(files)))[0],
  };
}

export const codesOf = ({ notices }) => notices.map(({ code }) => code);
