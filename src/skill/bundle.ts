import type { Dirent, Stats } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { listFolder } from "../base/files.js";
import { pathBelow } from "../base/paths.js";
import { statSync } from "../base/read.js";
import type { FileStats } from "../base/stamp.js";
import { LITTER } from "../ownership/litter.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import { followLink } from "./links.js";
import { EXAMPLES_FILE } from "./manifest.js";

export const SKILL_FILE = "SKILL.md";

/** Installed dependencies and version control: large, and never part of a skill. */
export const TOOL_FOLDERS = new Set([".git", "node_modules", ".venv"]);

export interface BundleFile {
  path: string;
  stats: FileStats;
}

export interface BundleListing {
  /** At most one more than `mostFiles`, so that an enormous bundle is cheap to refuse. */
  files: BundleFile[];
  /** What to watch: every folder that was listed, every link that was not followed, and the ranker's examples. */
  folders: string[];
  /** Folders that are skills of their own. */
  nested: string[];
  /** Links to follow in search of further skills. */
  outsideLinks: string[];
  diagnostics: Diagnostic[];
}

export function findSkillFile(entries: Dirent[]): Dirent | undefined {
  return entries.find((entry) => entry.name.toLowerCase() === "skill.md" && !entry.isDirectory());
}

export function notAFile(path: string): Diagnostic {
  return warning("NOT_A_FILE", "Not a regular file, so it was left out", { path });
}

/** Whether its name rules this out as a resource. If someone could miss it, `diagnostics` gets a note. */
export function isLeftOut(path: string, diagnostics: Diagnostic[]): boolean {
  const name = basename(path);
  if (LITTER.has(name) || name === MARKER_FILE || name === ".git") return true;
  if (TOOL_FOLDERS.has(name)) diagnostics.push(info("FOLDER_SKIPPED", "Installed dependencies are left out", { path }));
  return TOOL_FOLDERS.has(name);
}

/** Lists the resources of the bundle in `folder`, a real path. `list` reads each folder below it. */
export function listBundle(
  folder: string,
  entries: Dirent[],
  mostFiles: number,
  list: (folder: string) => Dirent[] = listFolder,
): BundleListing {
  const listing: BundleListing = { files: [], folders: [folder], nested: [], outsideLinks: [], diagnostics: [] };
  const boundary = { folder, name: "the skill's folder", hint: "Copy the file into the skill to make it a resource." };

  /** Where a link leads, if it may be followed. Below a linked folder, no second one is: that bounds the walk. */
  function follow(path: string, belowLink: boolean): Stats | undefined {
    const absolute = join(folder, path);
    const link = followLink(absolute, boundary);
    const details = { path: absolute, hint: boundary.hint };
    if ("problem" in link) {
      listing.diagnostics.push(link.problem);
      if (link.problem.code === "LINK_OUTSIDE") listing.outsideLinks.push(path);
    } else if (relative(folder, link.real).split(sep).includes(".git")) {
      // A clone's settings can hold credentials.
      listing.diagnostics.push(warning("LINK_OUTSIDE", "The link leads into .git, so it was not followed", details));
    } else if (belowLink && link.stats.isDirectory()) {
      const message = "One link to a folder leads to another, which could go in a circle, so it was not followed";
      listing.diagnostics.push(warning("LINK_LOOP", message, details));
    } else return link.stats;
    listing.folders.push(absolute);
    return undefined;
  }

  function visit(path: string, entry: Dirent, belowLink: boolean): void {
    const absolute = pathBelow(folder, path);
    const target = entry.isSymbolicLink() ? follow(path, belowLink) : entry;
    if (!target) return;
    if (target.isDirectory()) {
      listing.folders.push(absolute);
      const children = list(absolute);
      // Only in capitals here: `references/skill.md` is a page about skills.
      if (findSkillFile(children)?.name === SKILL_FILE) listing.nested.push(path);
      else visitAll(`${path}/`, children, belowLink || entry.isSymbolicLink());
    } else if (listing.files.length <= mostFiles) {
      const stats = statSync(absolute);
      if (stats.isFile()) listing.files.push({ path, stats });
      else listing.diagnostics.push(notAFile(absolute));
      if (path === EXAMPLES_FILE) listing.folders.push(absolute);
    }
  }

  function visitAll(prefix: string, children: Dirent[], belowLink = false): void {
    for (const entry of children) {
      const path = prefix + entry.name;
      if (isLeftOut(pathBelow(folder, path), listing.diagnostics)) continue;
      try {
        visit(path, entry, belowLink);
      } catch (error) {
        listing.diagnostics.push(toDiagnostic(error, join(folder, path)));
      }
    }
  }

  visitAll(
    "",
    entries.filter((entry) => entry.name.toLowerCase() !== "skill.md"),
  );
  return listing;
}
