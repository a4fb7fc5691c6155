import { dirname, join } from "node:path";
import { isSystemError } from "../base/errors.js";
import { listFolder, lstatIfExists } from "../base/files.js";
import { isInside, portableRelative } from "../base/paths.js";
import { catalogPlaces } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import { REPOSITORY_FOLDERS } from "./sources.js";
import { catalogRequests } from "./trust.js";
import type { TrustRequest } from "./trust-request.js";

const MOST_FOLDERS = 50_000;

/**
 * The library sees only one catalog and the skills folders above the working directory, but trust covers all.
 * So whoever is asked must hear of the others. Walks the tree, and so is for asking only.
 */
export function skillsElsewhere(workspace: Workspace): TrustRequest[] {
  const { cwd, project } = workspace;
  const root = project.repositoryRoot;
  const parents = new Set(REPOSITORY_FOLDERS.map(dirname));
  // A catalog that the operator names hides the repository's own.
  const own = catalogPlaces({ ...workspace, namedCatalog: {} }).project;
  const requests = (own ? catalogRequests(workspace, own) : []).map((request) => ({ ...request, accepted: false }));
  const report = (path: string, summary: string, kind: TrustRequest["kind"] = "folder"): void => {
    requests.push({ kind, name: portableRelative(root, path) || ".", summary, accepted: false });
  };

  const folders = [root];
  function visit(folder: string): void {
    const entries = listFolder(folder);
    // A repository inside this one has trust of its own.
    if (folder !== root && entries.some(({ name }) => name === ".git")) return;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.name === "air.json") report(path, "a catalog that applies in that part of the repository", "catalog");
      else if (!parents.has(entry.name)) {
        if (entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules") folders.push(path);
      } else if (!isInside(folder, cwd) && (entry.isSymbolicLink() || lstatIfExists(join(path, "skills")))) {
        report(join(path, "skills"), "skills that apply when you work in that part of the repository");
      }
    }
  }

  for (const [visited, folder] of folders.entries()) {
    if (visited === MOST_FOLDERS) {
      report(root, "any skills in the rest of the repository, which is too large to search");
      break;
    }
    try {
      visit(folder);
    } catch (error) {
      // A folder that cannot be listed has no skills that could be read either.
      if (!isSystemError(error, "EACCES", "EPERM")) throw error;
    }
  }
  return requests;
}
