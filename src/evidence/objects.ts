import { createHash } from "node:crypto";

/** A mode, a space and an object's id, as in a git tree. */
export type Entry = string;

export const SUBMODULE_MODE = "160000";

export const modeOf = (entry: Entry): string => entry.slice(0, 6);
export const idOf = (entry: Entry): string => entry.slice(7);

/** An object as git hashes it and, once deflated, stores it. */
export function objectBytes(type: "blob" | "tree", content: Uint8Array): Buffer {
  return Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
}

export function objectId(format: string, type: "blob" | "tree", content: Uint8Array): string {
  return createHash(format).update(objectBytes(type, content)).digest("hex");
}

/** Every repository knows it, even one with no commit. */
export function emptyTree(format: string): string {
  return objectId(format, "tree", new Uint8Array());
}
