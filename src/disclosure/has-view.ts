import { existsSync } from "node:fs";
import { ancestors } from "../base/paths.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import { locate } from "./place.js";
import { viewFile } from "./view.js";

/** Whether hooks that run here would find a view. Where they find none, the start of a session builds it. */
export function hasView({ cwd = ".", env = process.env }: WorkspaceOptions): boolean {
  const place = locate(cwd, env);
  return ancestors(place.cwd, place.project.root).some((folder) => existsSync(viewFile(place, folder).path));
}
