import { join } from "node:path";
import { lstatIfExists } from "../../base/files.js";
import { portableRelative } from "../../base/paths.js";
import type { Workspace } from "../../config/workspace.js";

/** From the repository's root. It is looked for apart from the sources, so that no limit, cache or ignore rule hides it. */
export function findBrandGuide({ project: { root, repositoryRoot } }: Workspace): string | undefined {
  const found = [root, repositoryRoot].map((folder) => join(folder, "brand", "BRAND.md")).find(lstatIfExists);
  return found && portableRelative(repositoryRoot, found);
}
