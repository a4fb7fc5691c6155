import { sha256 } from "../base/hash.js";

/** A file to deliver: a copy of one on disk, or text that kitbag made. */
export type WantedFile = { hash: string; executable: boolean } & ({ copyOf: string } | { text: string });

/** By portable path below the folder that is to hold them. They are written in this order. */
export type WantedFiles = Map<string, WantedFile>;

export function generated(text: string): WantedFile {
  return { text, hash: sha256(text), executable: false };
}
