import { expose } from 'comlink';
import { poolApi } from './pool-api';

expose(poolApi);
