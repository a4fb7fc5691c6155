import { basename, dirname, join, sep } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { listFolder, lstatIfExists } from "../base/files.js";
import { ancestors, realLocation } from "../base/paths.js";
import type { Host } from "../hosts/host.js";
import { bundleFolder, type LibrarySkill } from "../library/library-skill.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { needsLoader } from "../skill/manifest.js";
import { hidesItself } from "./host-copy.js";

/** Of the folders that a host reads only where it starts, the nearest is that one. */
function reachedFolders({ skills }: Host, folders: string[]): string[] {
  const above = skills.reach.onlyWhereStarted.flatMap((name) =>
    folders.filter((folder) => folder.endsWith(join(sep, name))).slice(1),
  );
  return folders.filter((folder) => !above.includes(folder));
}

/** Each folder in which the host looks for skills, also by way of a link, with the levels that it searches below it. */
function searchedFolders(host: Host, folders: string[]): Map<string, number> {
  const levels = new Map<string, number>();
  const search = (path: string | undefined, depth: number): void => {
    if (path) levels.set(path, Math.max(depth, levels.get(path) ?? 0));
  };
  for (const folder of folders) {
    search(folder, host.skills.depth);
    search(
      unlessBroken(() => realLocation(folder)),
      host.skills.depth,
    );
    for (const entry of unlessBroken(() => listFolder(folder)) ?? []) {
      if (!entry.isSymbolicLink() || entry.name.startsWith(".")) continue;
      search(
        unlessBroken(() => realLocation(join(folder, entry.name))),
        host.skills.depth - 1,
      );
    }
  }
  return levels;
}

/**
 * Gives the test of whether a host finds a skill by itself in one of `folders`, nearest first, so that a copy would
 * only double it. A folder that a variable turns off still counts, as the output must not depend on the environment.
 */
export function findsInPlace(host: Host, folders: string[]): (skill: LibrarySkill) => boolean {
  const levels = searchedFolders(host, reachedFolders(host, folders));
  const isBundle = (folder: string): boolean => Boolean(unlessBroken(() => lstatIfExists(join(folder, SKILL_FILE))));
  function isListed(path: string): boolean {
    const chain = ancestors(path);
    for (const [level, folder] of chain.entries()) {
      if (level <= (levels.get(folder) ?? -1))
        return host.skills.reach.entersBundles || !chain.slice(1, level + 1).some(isBundle);
      if (basename(folder).startsWith(".")) break;
    }
    return false;
  }

  return (skill) => {
    const bundle = bundleFolder(skill);
    if (!bundle || skill.source.package || join(bundle, SKILL_FILE) !== skill.entry.file) return false;
    return isListed(bundle) || (skill.entry.path !== bundle && isListed(skill.entry.path));
  };
}

/** kitbag does not edit a user's own skill, so it says what the host needs there instead. */
export function inPlaceWarnings(host: Host, skill: LibrarySkill): Diagnostic[] {
  const { hiddenBy } = host.skills;
  const { id, header, entry } = skill;
  const warnings: Diagnostic[] = [];
  const warn = (code: string, message: string, hint: string, path = entry.file): void => {
    warnings.push(warning(code, `${host.name} ${message}`, { path, hint }));
  };

  if (!header.implicitActivation && hiddenBy && !hidesItself(skill, hiddenBy)) {
    const setting = `${hiddenBy.at.join(".")} to ${hiddenBy.value} in ${join(dirname(entry.file), hiddenBy.file)}`;
    const hint = `Set ${setting}, or move the skill to .kitbag/skills.`;
    warn("HIDDEN_SKILL_SHOWN", `shows the hidden skill ${id} to its model`, hint);
  }
  if (needsLoader(header)) {
    const hint = "Move it to .kitbag/skills to have it load through kitbag.";
    warn("GATES_BYPASSED", `reads ${id} in place, without its gates and dependencies`, hint);
  }
  if (!skill.portable) {
    const hint =
      "Mend what `kitbag validate --strict` finds, or move it to .kitbag/skills to have a repaired copy delivered.";
    warn("SKILL_NOT_PORTABLE", `reads ${id} in place, and may drop or misread it`, hint);
  }
  const asFound = join(entry.path, SKILL_FILE);
  if (!host.skills.followsLinkedFile && lstatIfExists(asFound)?.isSymbolicLink()) {
    const hint = "Link the skill's folder instead, which every host follows.";
    warn("SKILL_NOT_PORTABLE", `skips ${id}, as its ${SKILL_FILE} is a link`, hint, asFound);
  }
  return warnings;
}
