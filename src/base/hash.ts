/** Loads node:crypto on first use: it is slow to load, and many runs hash nothing. */
export function sha256(content: string | Uint8Array): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", content);
}
