import { readFileSync, readlinkSync } from "node:fs";
import { isSystemError, UserError } from "../base/errors.js";
import { CHUNK_BYTES, sha256OfFile } from "../base/file-hash.js";
import { sha256 } from "../base/hash.js";
import { pacer } from "../base/pacer.js";
import type { Place } from "./folders.js";
import { keep, readKept } from "./kept.js";
import { decodePath, locate, type RawPath } from "./raw-path.js";
import { type FileScan, type Scan, type ScannedFile, scanTree } from "./scan.js";

export interface HashedFiles extends FileScan {
  /** Each file's SHA-256, then a space and its kind. */
  contents: Map<RawPath, string>;
  /** `contents` as one text, in order. */
  listing: string;
  fingerprint: string;
}

export type Tree = Scan & HashedFiles;

/** Reading less than this again is about as quick as storing its hashes. */
const WORTH_KEEPING = { files: 200, bytes: 8 * 1024 * 1024 };

/** Undefined for a file that was deleted since the scan. */
async function hashFile(root: string, { path, kind, size }: ScannedFile): Promise<string | undefined> {
  const location = locate(root, path);
  try {
    if (kind === "link") return sha256(readlinkSync(location, "buffer"));
    // For a small file, a stream costs far more than the reading.
    return size > CHUNK_BYTES ? await sha256OfFile(location) : sha256(readFileSync(location));
  } catch (cause) {
    if (isSystemError(cause, "ENOENT", "ENOTDIR")) return undefined;
    if (!isSystemError(cause, "EACCES", "EPERM")) throw cause;
    throw new UserError("FILE_UNREADABLE", `kitbag may not read ${decodePath(path)}, so cannot tell if it changed`, {
      path: location.toString(),
      hint: "Make it readable, or have git ignore it.",
      cause,
    });
  }
}

export function parseListing(listing: string): Map<RawPath, string> {
  const fields = listing.split("\0");
  const values = new Map<RawPath, string>();
  for (let at = 0; at + 1 < fields.length; at += 2) values.set(fields[at] ?? "", fields[at + 1] ?? "");
  return values;
}

/** Hashes the bytes on disk, which no filter, line-ending rule, staging or commit alters. */
export async function hashFiles<S extends FileScan>(place: Place, scan: S): Promise<S & HashedFiles> {
  const known = parseListing(readKept<string>(place, "hashes", "all") ?? "");
  const contents = new Map<RawPath, string>();
  const unknown = { files: 0, bytes: 0 };
  const pause = pacer();
  const settled: ScannedFile[] = [];

  for (const file of scan.files.values()) {
    const stamp = `${file.stamp} `;
    const stored = known.get(file.path);
    let hash = stored?.startsWith(stamp) ? stored.slice(stamp.length) : undefined;
    if (!hash) {
      hash = await hashFile(scan.root, file);
      unknown.files += 1;
      unknown.bytes += file.size;
      await pause();
    }
    if (!hash) scan.files.delete(file.path);
    else contents.set(file.path, `${hash} ${file.kind}`);
    if (hash && file.settled) settled.push(file);
  }

  const listing = [...contents.keys()]
    .sort()
    .map((path) => `${path}\0${contents.get(path)}\0`)
    .join("");
  const tree = { ...scan, contents, listing, fingerprint: sha256(listing) };
  if (unknown.files > WORTH_KEEPING.files || unknown.bytes > WORTH_KEEPING.bytes) {
    const hashes = settled.map(({ path, stamp }) => `${path}\0${stamp} ${hashOf(tree, path)}\0`);
    await keep(place, "hashes", "all", hashes.join(""));
  }
  return tree;
}

export async function readTree(place: Place): Promise<Tree> {
  return hashFiles(place, await scanTree(place));
}

export function hashOf({ contents }: HashedFiles, path: RawPath): string | undefined {
  return contents.get(path)?.split(" ")[0];
}
