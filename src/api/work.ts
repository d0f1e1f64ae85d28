// Work that a shell shares among its workers.
export {
  type ContextOf,
  type Pool,
  type ResultOf,
  serialPool,
  startWork,
  type WorkKind,
} from '../core/inference/parallel';
