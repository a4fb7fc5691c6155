import { basename, join } from "node:path";
import { listFolder, readBytes, statIfExists } from "../base/files.js";
import { staysBelow } from "../base/paths.js";
import { escapes } from "../catalog/boundary.js";
import { FOLDER_VARIABLE } from "../portable/artifact.js";
import { fieldOf, itemsOf } from "./declaration.js";
import type { Plugin } from "./find-plugins.js";
import type { UncarriedPart } from "./findings.js";

/** Where Claude Code looks for a plugin's skills: each place is a skill, or a folder of them. */
function skillFolders({ folder, boundary, manifests }: Plugin): string[] {
  const declared = manifests
    .flatMap((manifest) => itemsOf(fieldOf(manifest, "skills")))
    .flatMap(({ value }) => (typeof value === "string" && staysBelow(value) ? [value] : []));
  const places = ["skills", ...declared]
    .map((path) => join(folder, path, "."))
    .filter((path) => !escapes(boundary, path));
  return [...new Set(places.flatMap((place) => [place, ...listFolder(place).map(({ name }) => join(place, name))]))];
}

/** A skill is delivered apart from its plugin, so nothing fills in the plugin's folder where its text names that. */
export function folderUses(plugin: Plugin): UncarriedPart[] {
  const namesFolder = (file: string): boolean =>
    statIfExists(file)?.isFile() === true &&
    !escapes(plugin.boundary, file) &&
    readBytes(file).includes(`\${${FOLDER_VARIABLE}}`);
  return skillFolders(plugin)
    .filter((folder) => namesFolder(join(folder, "SKILL.md")))
    .map((folder) => basename(folder))
    .map((skill) => ({
      plugin: plugin.name,
      part: `\${${FOLDER_VARIABLE}} in skill ${skill}`,
      reason: "its paths into the plugin will not work",
      skill,
    }));
}
