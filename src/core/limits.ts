/** Input past these is refused before memory is spent on it. docs/formats.md lists them. */
export const LIMITS = {
  chainValues: 250_000_000,
  columns: 5_000,
  bins: 4_000,
  multipole: 30_000,
  lineBytes: 4_000_000,
  /** A file that is read whole: settings, a matrix, an archive or one of its entries. */
  fileBytes: 1_000_000_000,
  yamlAliases: 1_000,
  formulaDepth: 200,
  fitParameters: 40,
  triangleParameters: 40,
} as const;
