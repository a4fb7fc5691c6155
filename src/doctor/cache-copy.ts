import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ifWritable } from "../base/cache-write.js";
import type { Environment } from "../base/environment.js";
import { listFolder } from "../base/files.js";

/** Only the user can enter it. The caller removes it. */
export function makeScratch(env: Environment): string {
  return mkdtempSync(join(env.TMPDIR || tmpdir(), "kitbag-doctor-"));
}

export function removeScratch(folder: string | undefined): void {
  if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function copyFiles(from: string, to: string): void {
  mkdirSync(to);
  for (const entry of listFolder(from)) if (entry.isFile()) copyFileSync(join(from, entry.name), join(to, entry.name));
}

/**
 * Reading skills refreshes their cache, so it is done on a copy. With none, thousands of skills would be read several
 * times over. Undefined where there is no room for one.
 */
export function copyCache(cache: string, env: Environment): string | undefined {
  let copy: string | undefined;
  ifWritable(() => {
    copy = makeScratch(env);
  });
  for (const part of ["sources", "native"]) ifWritable(() => copy && copyFiles(join(cache, part), join(copy, part)));
  return copy;
}
