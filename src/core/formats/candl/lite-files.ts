// How a lite likelihood that normalite wrote is known.
export const LITE_DESCRIPTION = 'lite.yaml';
export const LITE_MARK = 'CMB-only band powers, reconstructed by normalite.';

export const PROVENANCE_MARK = '# provenance: ';

/** Names that `candlFiles` may give. */
export const isLiteFile = (name: string) =>
  name === LITE_DESCRIPTION ||
  /^((band_powers|covariance|prior_covariance_\d+)\.txt|windows\/\w\w_lxl_window_functions\.txt)$/.test(name);
