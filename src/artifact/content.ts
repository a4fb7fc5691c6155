import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sha256OfFile } from "../base/file-hash.js";
import { lstatIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { hasSettled, type Stamp, stampAt, stampOf } from "../base/stamp.js";
import { kindOf } from "./kinds.js";
import type { ArtifactRecord } from "./store.js";
import type { RenderedArtifact } from "./types.js";

type Status = RenderedArtifact["status"];

/** Hashes a regular file as a stream. Undefined if it was written to meanwhile. */
export async function readContent(path: string): Promise<{ hash: string; bytes: number; stamp?: Stamp } | undefined> {
  const stats = statSync(path);
  const stamp = hasSettled(stats, Date.now()) ? stampOf(stats) : undefined;
  const hash = await sha256OfFile(path);
  return stampAt(path) === stampOf(stats) ? { hash, bytes: stats.size, stamp } : undefined;
}

/** With `byStamp`, a file that has not been touched is not read, so that a list of videos is quick. */
export async function statusOf(root: string, record: ArtifactRecord, { byStamp = false } = {}): Promise<Status> {
  const path = join(root, record.path);
  const stats = lstatIfExists(path);
  if (!stats) return "missing";
  // The path had no link on it when it was rendered, and a new one may lead anywhere.
  if (!stats.isFile() || stats.size !== record.bytes || realLocation(path) !== path) return "changed";
  if (byStamp && stampOf(stats) === record.stamp) return "current";
  return (await readContent(path))?.hash === record.hash ? "current" : "changed";
}

export function publicArtifact(root: string, record: ArtifactRecord, status: Status): RenderedArtifact {
  const { id, path, hash, bytes, renderedAt, workflow } = record;
  const fileUrl = pathToFileURL(join(root, path)).href;
  return { id, kind: kindOf(path), path, hash, bytes, renderedAt, workflow, status, fileUrl };
}
