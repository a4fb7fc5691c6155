import { join, resolve } from "node:path";
import { statIfExists } from "../base/files.js";
import type { Workspace } from "../config/workspace.js";

export function repositoryCatalog({ project }: Workspace): string {
  return join(project.root, "air.json");
}

/** The `air.json` that the operator named, or else the one in AIR's own place. */
export function operatorCatalog({ cwd, env, folders }: Workspace): string | undefined {
  const candidates = [...(env.AIR_CONFIG ? [resolve(cwd, env.AIR_CONFIG)] : []), join(folders.home, ".air/air.json")];
  return candidates.find((path) => statIfExists(path));
}
