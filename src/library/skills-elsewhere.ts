import { dirname, join } from "node:path";
import { isSystemError } from "../base/errors.js";
import { listFolder, lstatIfExists } from "../base/files.js";
import { isInside, portableRelative } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { catalogPlaces } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import { HOSTS } from "../hosts/hosts.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import { REPOSITORY_FOLDERS } from "./sources.js";
import { catalogRequests } from "./trust.js";
import type { TrustRequest } from "./trust-request.js";

const MOST_FOLDERS = 50_000;
const INSTRUCTION_FILES = ["CLAUDE.md", "AGENTS.md"];

/** Where hosts keep a project's settings, hooks and servers, by the first part of each path. */
function hostPaths(): Map<string, string[]> {
  const files = HOSTS.flatMap(({ mcp: { file } }) => [file.project, ...(file.alternatives ?? [])]);
  // All kinds of things live in .github.
  const folders = HOSTS.map(({ mcp }) => dirname(mcp.folder.project)).filter((folder) => folder !== ".github");
  const paths = [...folders, ...files.filter((file) => !folders.includes(dirname(file)))];
  return groupBy(paths, (path) => path.replace(/\/.*/, ""));
}

/** Skills are asked about by name. */
function holdsSettings(path: string): boolean {
  const stats = lstatIfExists(path);
  return stats !== undefined && (!stats.isDirectory() || listFolder(path).some(({ name }) => name !== "skills"));
}

/** Such a copy is no source, so the library never asks about it. */
function holdsMarkedCopy(skills: string): boolean {
  const entries = lstatIfExists(skills)?.isDirectory() ? listFolder(skills) : [];
  return entries.some((entry) => entry.isDirectory() && lstatIfExists(join(skills, entry.name, MARKER_FILE)));
}

/**
 * The library sees only one catalog and the skills folders above the working directory, but trust covers all.
 * So whoever is asked must hear of the others, and of instruction files and hosts' settings.
 * Walks the tree, and so is for asking only.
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
  const ofHosts = hostPaths();
  function visit(folder: string): void {
    const entries = listFolder(folder);
    // A repository inside this one has trust of its own.
    if (folder !== root && entries.some(({ name }) => name === ".git")) return;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (INSTRUCTION_FILES.includes(entry.name)) {
        report(
          path,
          "instructions for your agents, which may import files from outside the repository",
          "instructions",
        );
      }
      for (const name of ofHosts.get(entry.name) ?? []) {
        const place = join(folder, name);
        if (holdsSettings(place)) report(place, "a host's settings, which may start hooks and servers", "settings");
      }
      if (entry.name === ".kitbag" && lstatIfExists(join(path, "workflows.toml")))
        report(join(path, "workflows.toml"), "kinds of workflow, with their own steps, skills and gates", "workflows");
      if (entry.name === "air.json") report(path, "a catalog that applies in that part of the repository", "catalog");
      else if (!parents.has(entry.name)) {
        if (entry.isDirectory() && entry.name !== ".git" && entry.name !== "node_modules") folders.push(path);
      } else if (!isInside(folder, cwd) && (entry.isSymbolicLink() || lstatIfExists(join(path, "skills")))) {
        report(join(path, "skills"), "skills that apply when you work in that part of the repository");
      } else if (entry.isDirectory() && holdsMarkedCopy(join(path, "skills"))) {
        report(join(path, "skills"), "skills that are marked as delivered, which a host lists as they are", "settings");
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
