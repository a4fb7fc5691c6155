import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";

export const CHUNK_BYTES = 1024 * 1024;

/** Reads in pieces, so a file of any size takes little memory and holds up no timer. */
export async function sha256OfFile(path: string | Buffer): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) hash.update(chunk);
  return hash.digest("hex");
}
