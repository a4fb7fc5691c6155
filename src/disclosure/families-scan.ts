import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { type Family, MANIFESTS, SCAN_BOUNDS, UNSCANNED_FOLDERS } from "./families.js";

function readManifest(path: string): string {
  return unlessBroken(() => (statSync(path).size > SCAN_BOUNDS.manifestBytes ? "" : readFileSync(path, "utf8"))) ?? "";
}

/** Those of `families` of which the repository shows no sign. The scan goes level by level, and follows no link. */
export function absentFamilies(root: string, families: readonly Family[]): Family[] {
  let absent = [...families];
  let manifests = 0;
  const queue = [{ folder: root, depth: 0 }];
  for (const { folder, depth } of queue) {
    if (absent.length === 0) break;
    for (const entry of unlessBroken(() => listFolder(folder)) ?? []) {
      const { name } = entry;
      const isRead = entry.isFile() && MANIFESTS.test(name) && manifests++ < SCAN_BOUNDS.manifests;
      const text = isRead ? readManifest(join(folder, name)) : "";
      absent = absent.filter(({ markers, mention }) => !markers.test(name) && !mention?.test(text));
      const hasRoom = depth < SCAN_BOUNDS.depth && queue.length < SCAN_BOUNDS.folders;
      if (hasRoom && entry.isDirectory() && !UNSCANNED_FOLDERS.test(name)) {
        queue.push({ folder: join(folder, name), depth: depth + 1 });
      }
    }
  }
  return absent;
}
