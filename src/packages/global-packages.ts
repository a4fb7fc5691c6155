import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { publicUrl } from "../base/credentials.js";
import { findOnPath } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import { listFolder, readTextIfExists, statIfExists } from "../base/files.js";
import { staysBelow } from "../base/paths.js";
import { readStored, type StoredFormat } from "../base/stored-file.js";
import { ALIAS_RULE, isAlias, isPackageName } from "../config/package-rules.js";
import type { Workspace } from "../config/workspace.js";

/** The little that git cannot say about a global package. A clone made by hand has none, and needs none. */
export interface CloneNotes {
  /** Its place in the order of adding: for one skill id, the lowest wins. */
  order?: number;
  ref?: string;
  path?: string;
  skills?: string[];
  aliases?: Record<string, string>;
}

export interface GlobalPackage extends CloneNotes {
  name: string;
  folder: string;
  /** Absent for a folder that is no clone. */
  url?: string;
  commit?: string;
}

export const NOTES: StoredFormat<CloneNotes> = {
  code: "PACKAGE_NOTES",
  version: 1,
  schema: z.object({
    order: z.optional(z.number()),
    ref: z.optional(z.string()),
    path: z.optional(z.string().check(z.refine(staysBelow))),
    skills: z.optional(z.array(z.string())),
    aliases: z.optional(z.record(z.string(), z.string().check(z.refine(isAlias, ALIAS_RULE)))),
  }),
  hint: "Delete this file to take every skill of the package.",
};

export function notesPath(folder: string): string {
  return join(folder, ".git/kitbag.json");
}

async function readGlobalPackage(workspace: Workspace, name: string): Promise<GlobalPackage> {
  const folder = join(workspace.folders.packages, name);
  const found = { ...readStored(NOTES, notesPath(folder)), name, folder };
  // A host's sandbox may hide git, and the skills can be read without it.
  if (!statIfExists(join(folder, ".git")) || !findOnPath("git", workspace.env)) return found;
  const { gitOptions, readOrigin, resolveCommit } = await import("./checkout.js");
  const options = gitOptions(workspace, folder);
  const [origin, commit] = await Promise.all([readOrigin(options), resolveCommit("HEAD", options)]);
  return { ...found, url: origin && publicUrl(origin.url), commit };
}

/** The files that say what `readGlobalPackages` does of a package. */
export function cloneFiles(folder: string): string[] {
  const dotGit = join(folder, ".git");
  const pointer = (file: string, prefix: string): string | undefined =>
    unlessBroken(() => readTextIfExists(file))
      ?.replace(prefix, "")
      .trim();
  // In a linked worktree or a submodule, .git is a file that leads to them.
  const own = resolve(folder, pointer(dotGit, "gitdir: ") ?? ".git");
  const common = resolve(own, pointer(join(own, "commondir"), "") ?? "");
  const branch = pointer(join(own, "HEAD"), "ref: ") ?? "";
  const shared = ["config", "packed-refs", "reftable", branch].map((name) => join(common, name));
  return [dotGit, notesPath(folder), join(own, "HEAD"), join(own, "reftable"), ...shared];
}

export function globalPackageNames({ folders }: Workspace): string[] {
  return listFolder(folders.packages)
    .filter((entry) => isPackageName(entry.name) && !entry.isFile())
    .map(({ name }) => name);
}

/** In order of precedence. Origin and commit come from the clone itself, so there is no record to go stale. */
export async function readGlobalPackages(workspace: Workspace): Promise<GlobalPackage[]> {
  const packages = await Promise.all(globalPackageNames(workspace).map((name) => readGlobalPackage(workspace, name)));
  // Those made by hand come first, so that `add` never takes an id from a package that is there.
  const place = ({ order }: GlobalPackage): number => order ?? 0;
  return packages.sort((a, b) => place(a) - place(b));
}
