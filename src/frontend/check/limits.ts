/** Past any of these a scan is incomplete. docs/frontend.md states them. */
export const LIMITS = {
  files: 50_000,
  fileBytes: 2 * 1024 * 1024,
  findings: 100_000,
  /** Only where git does not list the files. */
  walkedEntries: 500_000,
};
