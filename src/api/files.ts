// Files, for the shells that find, serve and write them.
export { isArchive, unpack } from '../core/formats/archives';
export { isLiteFile, LITE_DESCRIPTION, LITE_MARK } from '../core/formats/candl/lite-files';
export { CERTAINTY } from '../core/formats/chains/claim';
export { isPartOf, recogniseChains } from '../core/formats/chains/recognise';
export {
  AXES,
  type Axes,
  answersTo,
  CHAIN_FORMATS,
  type ChainFormat,
  type Layout,
  type ReadOptions,
} from '../core/formats/chains/source';
export { COMPANION } from '../core/formats/chains/working-files';
export { hasWrittenForm, type MadeFile, PROPERTIES } from '../core/formats/chains/write';
export { readData } from '../core/formats/data';
export { prettyJson } from '../core/formats/documents';
export {
  baseName,
  CHUNK_BYTES,
  decode,
  FileSet,
  folderOf,
  joinBytes,
  memoryFile,
  readBytes,
  type SourceFile,
  stemOf,
  unreadable,
} from '../core/formats/files';
export { getDistScript } from '../core/formats/getdist-script';
export { type Recognised, recognise, type Source } from '../core/formats/recognise';
