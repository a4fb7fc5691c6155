import { join } from "node:path";
import { toDiagnostic, UserError } from "../base/errors.js";
import { isExecutable, listFolder, readBytes, statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { realLocation } from "../base/paths.js";
import { statSync } from "../base/read.js";
import type { Limits } from "../config/settings.js";
import { LITTER } from "../ownership/litter.js";
import { MARKER_FILE } from "../ownership/marker-file.js";
import type { WantedFile, WantedFiles } from "../portable/files.js";
import { refuseOverLimit } from "../skill/limits.js";
import { escapes } from "./boundary.js";

function refuseAt(path: string, ...limit: Parameters<typeof refuseOverLimit>): void {
  try {
    refuseOverLimit(...limit);
  } catch (error) {
    const { code, message, hint } = toDiagnostic(error);
    throw new UserError(code, message, { path, hint });
  }
}

/** One regular file, as a copy to deliver. */
export function readFile(path: string, limits: Limits): WantedFile {
  const stats = statSync(path);
  refuseAt(path, limits, "limits.resourceBytes", "The file", stats.size);
  return { copyOf: path, hash: sha256(readBytes(path, stats.size)), executable: isExecutable(stats) };
}

/**
 * Every file below a folder, with links followed. A program that lacks one of its files fails in obscure ways, so a
 * link that leaves `boundary` (a real path), leads nowhere or goes in a circle refuses the whole folder.
 */
export function readFolder(folder: string, { boundary, limits }: { boundary?: string; limits: Limits }): WantedFiles {
  const found: [name: string, path: string][] = [];
  let [bytes, folders] = [0, 0];

  function follow(path: string): string {
    if (!escapes(boundary, path)) return realLocation(path);
    throw new UserError("LINK_OUTSIDE", "A link on this path leads outside the files of its repository", {
      path,
      hint: "Replace the link with a real file or folder.",
    });
  }

  function visit(prefix: string, real: string, above: string[]): void {
    // Links can multiply empty folders without end.
    refuseAt(folder, limits, "limits.bundleFiles", "The folder", folders++);
    for (const entry of listFolder(real)) {
      if (LITTER.has(entry.name) || entry.name === MARKER_FILE || entry.name.toLowerCase() === ".git") continue;
      const path = join(real, entry.name);
      const target = entry.isSymbolicLink() ? follow(path) : path;
      const stats = statIfExists(target);
      const refusal = (code: string, message: string) =>
        new UserError(code, message, { path, hint: "Mend or delete it." });
      if (!stats) throw refusal("LINK_BROKEN", "The link leads nowhere");
      if (stats.isDirectory()) {
        if (above.includes(target)) throw refusal("LINK_LOOP", "The link leads in a circle");
        visit(`${prefix}${entry.name}/`, target, [...above, target]);
      } else if (stats.isFile()) {
        found.push([prefix + entry.name, target]);
        bytes += stats.size;
        refuseAt(folder, limits, "limits.bundleFiles", "The folder", found.length);
      } else throw refusal("NOT_A_FILE", "Not a regular file, so it cannot be copied");
    }
  }

  const top = follow(folder);
  visit("", top, [top]);
  refuseAt(folder, limits, "limits.bundleBytes", "The folder", bytes);
  return new Map(found.map(([name, path]) => [name, readFile(path, limits)]));
}
