import { join } from "node:path";
import { readCache, writeCache } from "../../base/cache-file.js";
import { sha256 } from "../../base/hash.js";
import type { Workspace } from "../../config/workspace.js";
import { worktreeKey } from "../../evidence/folders.js";
import { findBrandGuide } from "./brand.js";
import type { readDesign } from "./read.js";
import { readSources } from "./sources.js";
import type { FrontendProfile } from "./types.js";

type Design = Awaited<ReturnType<typeof readDesign>>;

/** Runs none of the project's code, so it needs no trust. While no source has changed, it loads no parser. */
export async function frontendProfile(workspace: Workspace, { refresh = false } = {}): Promise<FrontendProfile> {
  const { sources, diagnostics: leftOut } = await readSources(workspace);
  const inputs = sources.map(({ path, bytes }) => `${sha256(bytes)} ${path}`).join("\0");
  const cacheFile = join(workspace.folders.cache, "profiles", worktreeKey(workspace));
  const cached = refresh ? undefined : readCache<Design>(cacheFile, inputs);
  const design = cached ?? (await (await import("./read.js")).readDesign(workspace.project.repositoryRoot, sources));
  if (!cached) await writeCache(cacheFile, inputs, design);

  const { diagnostics: unread, ...findings } = design;
  return {
    ...findings,
    brand: findBrandGuide(workspace),
    filesRead: sources.length - unread.length,
    truncated: leftOut.length + unread.length > 0,
    cached: cached !== undefined,
    diagnostics: [...workspace.diagnostics, ...leftOut, ...unread],
  };
}
