import { join } from "node:path";
import { asWarning, type Diagnostic, info, warning } from "../base/diagnostics.js";
import { lstatIfExists, readBytes } from "../base/files.js";
import { isInside, portableRelative, realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import type { PackagePart } from "../config/settings.js";
import type { Workspace } from "../config/workspace.js";
import type { PackageOrigin } from "../library/digest.js";
import type { ScannedSkill } from "../library/scan.js";
import { scanSource } from "../library/scan-once.js";
import { packageSource, type Source } from "../library/sources.js";
import { type PluginParts, readPluginParts } from "../plugins/plugin-parts.js";
import { unusedAliasWarnings } from "./aliases.js";

export interface Inspection extends PluginParts {
  /** The package's. */
  name: string;
  /** The real folder of its files. */
  root: string;
  /** Its `folder` is the package's root, or the part of it that was asked for. */
  source: Source;
  /** One for each id. */
  skills: ScannedSkill[];
  /** Those that lose their id to another skill of the package. */
  twins: ScannedSkill[];
  /** With paths that start at the package's name, since the folder may not last. */
  diagnostics: Diagnostic[];
}

function unfetchedParts(root: string): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const [modules, attributes] = [join(root, ".gitmodules"), join(root, ".gitattributes")];
  if (lstatIfExists(modules)) {
    const hint = "Add a submodule that holds skills as a package of its own.";
    diagnostics.push(warning("SUBMODULES_SKIPPED", "Submodules are not fetched", { path: modules, hint }));
  }
  if (lstatIfExists(attributes)?.isFile() && readBytes(attributes).includes("filter=lfs")) {
    diagnostics.push(warning("LFS_SKIPPED", "Files kept in Git LFS arrive as pointers", { path: attributes }));
  }
  return diagnostics;
}

function catalogNote(folder: string): Diagnostic[] {
  const path = join(folder, "air.json");
  if (!lstatIfExists(path)) return [];
  const message =
    "This is an AIR catalog. As a package it brings its skills, but no references, hooks, servers or roots";
  const hint = 'For those, name it under "catalogs" in kitbag.json instead: a path, or github://owner/repo.';
  return [info("PACKAGE_IS_CATALOG", message, { path, hint })];
}

/** Reads the skills, hooks and servers in a package's files, which need not be installed. */
export async function inspectPackage(
  workspace: Workspace,
  origin: PackageOrigin,
  folder: string,
  part: PackagePart,
): Promise<Inspection> {
  const root = realLocation(folder);
  const source = packageSource(origin, root, part);
  const scan = await scanSource(workspace, source);
  const parts = readPluginParts(
    { name: origin.name, folder: source.folder, boundary: root, only: part.skills },
    workspace.settings,
  );
  const groups = [...groupBy(scan.skills, ({ id }) => id).values()];
  const twins = groups.flatMap(([winner, ...losers]) =>
    losers.map(({ entry }) =>
      warning("SKILL_SHADOWED", `${winner.entry.relativePath} has the id ${winner.id} too, and wins`, {
        path: entry.path,
      }),
    ),
  );
  // The hints of a skill's faults are for its author, and whoever adds a package seldom is.
  const faults = [...scan.refused, ...scan.skills]
    .flatMap(({ diagnostics }) => diagnostics)
    .map(({ hint: _, ...fault }) => fault);
  const shown = (path?: string): string | undefined =>
    path && isInside(root, path) ? `${origin.name}/${portableRelative(root, path)}` : path;
  const unused = unusedAliasWarnings(origin.name, part.aliases, scan.skills);
  const notes = [...unused, ...parts.diagnostics, ...unfetchedParts(root), ...catalogNote(source.folder)];
  return {
    ...parts,
    name: origin.name,
    root,
    source,
    skills: groups.map(([winner]) => winner),
    twins: groups.flatMap(([, ...losers]) => losers),
    diagnostics: [...scan.diagnostics, ...faults, ...twins, ...notes].map((diagnostic) => ({
      ...asWarning(diagnostic),
      path: shown(diagnostic.path),
    })),
  };
}
