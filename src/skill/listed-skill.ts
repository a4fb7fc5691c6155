import type { Stats } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { asWarning, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError } from "../base/errors.js";
import { listFolder, lstatIfExists, readBytes } from "../base/files.js";
import { isInside } from "../base/paths.js";
import { statSync } from "../base/read.js";
import { count } from "../base/text.js";
import { isDeliveredCopy } from "../ownership/marker.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import { findSkillFile, isLeftOut, notAFile, SKILL_FILE } from "./bundle.js";
import { fileOfResource, newEntry, type SkillEntry } from "./entry.js";
import { type Boundary, followLink, linkLoop } from "./links.js";

/** A skill as an index lists it. */
export interface ListedSkill {
  id: string;
  folder: string;
  description?: string;
  references: { id: string; file: string; boundary?: Boundary }[];
  boundary?: Boundary;
}

type ListedEntry = SkillEntry & { elsewhere: Map<string, string> };

/** Where a path really is. Throws if it may not be followed there. */
function reach(path: string, boundary: Boundary | undefined): { real: string; stats: Stats } {
  const link = followLink(path, boundary);
  if ("problem" in link) throw new UserError(link.problem.code, link.problem.message, link.problem);
  // A clone's settings can hold credentials.
  if (!(boundary ? relative(boundary.folder, link.real) : link.real).split(sep).includes(".git")) return link;
  throw new UserError("LINK_OUTSIDE", "The path leads into .git, so it was not followed", { path });
}

function attempt(entry: SkillEntry, path: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    entry.diagnostics.push(asWarning(toDiagnostic(error, path)));
  }
}

/** Everything in the folder is the skill's, also another SKILL.md further down, and links lead anywhere in bounds. */
function addFiles(entry: ListedEntry, root: string, boundary: Boundary | undefined, mostFiles: number): void {
  // Grows while it is walked. Links can multiply folders, so these count against the limit too.
  const folders = [{ prefix: "", real: root, above: [root] }];
  for (const { prefix, real: folder, above } of folders) {
    if (entry.files.length > mostFiles) return;
    if (folders.length > mostFiles) {
      const hint = "Make it smaller, or raise limits.bundleFiles in the operator's config.json.";
      throw new UserError("LIMIT_EXCEEDED", `The bundle is over the limit of ${count(mostFiles, "folder")}`, { hint });
    }
    for (const child of listFolder(folder)) {
      const [path, place] = [prefix + child.name, join(folder, child.name)];
      if (path.toLowerCase() === "skill.md" || isLeftOut(place, entry.diagnostics)) continue;
      attempt(entry, place, () => {
        const { real, stats } = child.isSymbolicLink()
          ? reach(place, boundary)
          : { real: place, stats: statSync(place) };
        if (above.includes(real)) entry.diagnostics.push(linkLoop(place));
        else if (stats.isDirectory()) folders.push({ prefix: `${path}/`, real, above: [...above, real] });
        else if (!stats.isFile()) entry.diagnostics.push(notAFile(place));
        else {
          entry.files.push({ path, stats });
          if (!isInside(root, real)) entry.elsewhere.set(path, real);
        }
      });
    }
  }
}

/** Some file systems ignore letter case, and on none can a file share its name with a folder. */
function collide(one: string, other: string): boolean {
  const [a, b] = [`${one.toLowerCase()}/`, `${other.toLowerCase()}/`];
  return a.startsWith(b) || b.startsWith(a);
}

function addReferences(entry: ListedEntry, { id, references }: ListedSkill): void {
  const owners = new Map<string, string>();
  for (const reference of references) {
    attempt(entry, reference.file, () => {
      const { real, stats } = reach(reference.file, reference.boundary);
      if (!stats.isFile()) throw new UserError("NOT_A_FILE", `Reference ${reference.id} is not a regular file`);
      const path = `references/${basename(reference.file)}`;
      const taken = entry.files.find((file) => collide(file.path, path));
      if (!taken) {
        entry.files.push({ path, stats });
        entry.elsewhere.set(path, real);
        owners.set(path, reference.id);
      } else if (
        taken.path !== path ||
        taken.stats.size !== stats.size ||
        !readBytes(fileOfResource(entry, path)).equals(readBytes(real))
      ) {
        const holder = owners.get(taken.path) ?? "its own file";
        const message = `${id} goes without the reference ${reference.id}, as ${holder} is at ${taken.path}`;
        entry.diagnostics.push(
          warning("REFERENCE_CLASH", message, { path: reference.file, hint: "Rename one of the two files." }),
        );
      }
    });
  }
}

/** The entry for a catalog's skill, with its references among its resources. Throws if it has no readable body. */
export function listedEntry(listed: ListedSkill, mostFiles: number): SkillEntry {
  const { id, folder, boundary } = listed;
  const root = lstatIfExists(folder) && reach(folder, boundary).real;
  const skillFile = root && findSkillFile(listFolder(root));
  if (!root || !skillFile) {
    throw new UserError("BODY_MISSING", `There is no ${SKILL_FILE} in its folder`, {
      path: folder,
      hint: "Write one, or correct the entry's `path`.",
    });
  }
  if (isDeliveredCopy(root)) {
    const hint = `Delete its ${MARKER_FILE} to make it your own.`;
    throw new UserError("DELIVERED_COPY", "This is a delivered copy, so it is no source", { path: folder, hint });
  }
  const file = join(root, skillFile.name);
  if (skillFile.isSymbolicLink()) reach(file, boundary);
  const entry: ListedEntry = {
    ...newEntry("bundle", { path: folder, relativePath: id, file }),
    name: id,
    listedDescription: listed.description,
    elsewhere: new Map(),
  };
  addFiles(entry, root, boundary, mostFiles);
  addReferences(entry, listed);
  return entry;
}
