import { readFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { unlessBroken } from "./errors.js";
import { sha256 } from "./hash.js";

const SEAL_LENGTH = 64;

function seal(inputs: string, payload: Uint8Array): string {
  return sha256([BUILD_ID, process.versions.v8, inputs, sha256(payload)].join("\n"));
}

/** Undefined unless this build wrote the file, for the same `inputs`, and no byte of it has changed since. */
export function readCache<T>(path: string, inputs: string): T | undefined {
  const bytes = unlessBroken(() => readFileSync(path));
  if (!bytes) return undefined;
  const payload = bytes.subarray(SEAL_LENGTH);
  return bytes.toString("latin1", 0, SEAL_LENGTH) === seal(inputs, payload) ? deserialize(payload) : undefined;
}

/** Gives up quietly where it cannot write. */
export async function writeCache(path: string, inputs: string, value: unknown): Promise<void> {
  const { writeCacheFile } = await import("./cache-write.js");
  const payload = serialize(value);
  writeCacheFile(path, Buffer.concat([Buffer.from(seal(inputs, payload)), payload]));
}
