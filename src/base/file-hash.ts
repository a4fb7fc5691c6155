import { createHash } from "node:crypto";
import { closeSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 256 * 1024;
/** Shared by all calls, since a tree has thousands of files. */
let chunk: Buffer | undefined;

/** Reads in pieces, so a file of any size takes little memory. */
export function sha256OfFile(path: string | Buffer): string {
  chunk ??= Buffer.allocUnsafe(CHUNK_BYTES);
  const hash = createHash("sha256");
  const descriptor = openSync(path, "r");
  try {
    for (let read = readSync(descriptor, chunk); read > 0; read = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, read));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}
