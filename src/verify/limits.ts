/** zirv's, so that one verify.toml means the same to both. */
export const LIMITS = {
  fileBytes: 64 * 1024,
  checks: 32,
  defaultSeconds: 600,
  /** The largest timeout that a file may state. */
  writtenSeconds: 86_400,
  checkSeconds: 900,
  /** For all the checks of one run, less the waits for permits. */
  runSeconds: 3600,
};
