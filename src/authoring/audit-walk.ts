import { basename, dirname, join } from "node:path";
import type { Target } from "../audit/rule.js";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { toDiagnostic, UserError, unlessBroken } from "../base/errors.js";
import { listFolder, lstatIfExists, statIfExists } from "../base/files.js";
import { isInside, portableRelative, realLocation } from "../base/paths.js";
import { count } from "../base/text.js";
import { findSkillFile, TOOL_FOLDERS } from "../skill/bundle.js";
import { linkTarget } from "./audit-targets.js";

const MOST_ENTRIES = 100_000;

export interface Gathered {
  targets: Target[];
  diagnostics: Diagnostic[];
}

export function joinGathered(parts: Partial<Gathered>[]): Gathered {
  return {
    targets: parts.flatMap(({ targets = [] }) => targets),
    diagnostics: parts.flatMap(({ diagnostics = [] }) => diagnostics),
  };
}

/**
 * Every file at or below `top`, whatever it says of itself: no ignore file or marker counts. Links are followed last,
 * and only within the real folder `boundary`.
 */
export function walkFiles(top: string, boundary: string): Gathered {
  const { targets, diagnostics }: Gathered = { targets: [], diagnostics: [] };
  const seen = new Set<string>();
  const links: { path: string; bundle?: string }[] = [];
  let entries = 0;

  const place = (path: string, bundle?: string): Target => ({
    path,
    ...(bundle !== undefined && { pathInBundle: portableRelative(bundle, path) }),
  });

  function visitFolder(folder: string, outerBundle?: string): void {
    if (seen.has(folder)) return;
    seen.add(folder);
    const children = unlessBroken(() => listFolder(folder));
    if (!children) return void targets.push({ path: folder });
    entries += children.length;
    if (entries > MOST_ENTRIES) {
      const message = `Nothing was audited: the folder holds more than ${count(MOST_ENTRIES, "file")}`;
      throw new UserError("TREE_TOO_LARGE", message, { path: top, hint: "Audit its parts one by one." });
    }
    const bundle = findSkillFile(children) ? folder : outerBundle;
    for (const child of children) {
      const path = join(folder, child.name);
      if (child.isSymbolicLink()) links.push({ path, bundle });
      else if (!child.isDirectory()) targets.push(place(path, bundle));
      else if (!TOOL_FOLDERS.has(child.name)) visitFolder(path, bundle);
      else if (child.name !== ".git") {
        const hint = "Give it as the path to audit it.";
        diagnostics.push(warning("FOLDER_SKIPPED", "Installed dependencies were not audited", { path, hint }));
      }
    }
  }

  function visitLink(path: string, bundle?: string): void {
    const link = { ...place(path, bundle), ...linkTarget(path, boundary) };
    if (link.link?.leavesSource) return void targets.push(link);
    const real = realLocation(path);
    if (bundle !== undefined && !isInside(bundle, real)) targets.push(link);
    const stats = statIfExists(real);
    if (!stats) diagnostics.push(warning("LINK_BROKEN", "The link leads nowhere", { path }));
    else if (stats.isDirectory()) visitFolder(real);
    // Under another name, a file may play another part.
    else if (!seen.has(dirname(real)) || basename(real) !== basename(path)) targets.push(place(path, bundle));
  }

  const stats = lstatIfExists(top);
  if (stats?.isSymbolicLink()) links.push({ path: top });
  else if (stats?.isDirectory()) visitFolder(realLocation(top));
  else if (stats) targets.push(place(top));
  for (const { path, bundle } of links) {
    try {
      visitLink(path, bundle);
    } catch (error) {
      diagnostics.push(toDiagnostic(error, path));
    }
  }
  return { targets, diagnostics };
}
