import { type Ask, Session } from '../api/session';
import { NODE } from './platform';
import { showProgress } from './terminal';

export const session = new Session(NODE);

export const ask: Ask = (request) => session.run(request, { onProgress: showProgress });
