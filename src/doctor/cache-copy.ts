import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ifWritable } from "../base/cache-write.js";
import { unlessBroken } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import { realFolders } from "./open-safely.js";

function copyFiles(from: string, to: string): void {
  mkdirSync(to);
  for (const entry of listFolder(from)) if (entry.isFile()) copyFileSync(join(from, entry.name), join(to, entry.name));
}

/**
 * Reading skills refreshes their cache, so it is done on a copy. With none, thousands of skills would be read several
 * times over. Unlike `withScratch`, this goes on where there is no room for one.
 */
export async function withCacheCopy<T>(options: WorkspaceOptions, use: (copy?: string) => Promise<T>): Promise<T> {
  const { env = process.env } = options;
  const { cache } = realFolders(options);
  const copy = unlessBroken(() => mkdtempSync(join(env.TMPDIR || tmpdir(), "kitbag-doctor-")));
  if (!copy) return use();
  try {
    for (const part of ["sources", "native"]) ifWritable(() => copyFiles(join(cache, part), join(copy, part)));
    return await use(copy);
  } finally {
    rmSync(copy, { recursive: true, force: true, maxRetries: 3 });
  }
}
