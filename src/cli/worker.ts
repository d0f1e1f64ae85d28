import { type MessagePort, parentPort } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { poolApi } from '../workers/pool-api';

expose(poolApi, nodeEndpoint(parentPort as MessagePort));
