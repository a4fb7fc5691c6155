/** zirv's, so that one verify.toml is valid for both. */
export const LIMITS = { fileBytes: 64 * 1024, checks: 32, defaultSeconds: 600, mostSeconds: 86_400 };
