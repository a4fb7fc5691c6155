import { statIfExists } from "../base/files.js";
import type { Entry } from "./objects.js";
import type { RawPath } from "./raw-path.js";
import { askIndex, type Repository } from "./repository.js";

export interface Staged {
  entry: Entry;
  skipsWorktree: boolean;
  /** The change time of the file that git hashed, unless a later edit might have the same. */
  ctimeMs?: number;
}

// git does not promise the form of --debug. Without the time, the file is only hashed again.
const LINE = /(\w) (\d{6} [0-9a-f]+) \d\t([^\0]*)\0(?: {2}ctime: (\d+):(\d+)\n)?/g;

export const LIST_INDEX = ["ls-files", "-z", "--stage", "-t", "--debug"];

export function parseIndex(output: Buffer, prefix: RawPath, writtenAt = 0): Map<RawPath, Staged> {
  const index = new Map<RawPath, Staged>();
  for (const [, tag, entry = "", path, seconds, nanoseconds] of output.toString("latin1").matchAll(LINE)) {
    const ctimeMs = Number(seconds) * 1e3 + Number(nanoseconds) / 1e6;
    index.set(prefix + path, { entry, skipsWorktree: tag === "S", ctimeMs: ctimeMs < writtenAt ? ctimeMs : undefined });
  }
  return index;
}

export async function readIndex(repository: Repository): Promise<Map<RawPath, Staged>> {
  const writtenAt = statIfExists(repository.indexFile)?.mtimeMs;
  return parseIndex(await askIndex(repository, LIST_INDEX), repository.prefix, writtenAt);
}
