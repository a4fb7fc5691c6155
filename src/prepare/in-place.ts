import { dirname, join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { lstatIfExists, statIfExists } from "../base/files.js";
import { isInside, portableRelative, realLocation } from "../base/paths.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces } from "../hosts/hosts.js";
import { bundleFolder, type LibrarySkill } from "../library/library-skill.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { hidesItself } from "./host-copy.js";

/** Gives the test of whether a host finds a skill by itself in one of `folders`, so that a copy would only double it. */
export function findsInPlace(host: Host, folders: string[]): (skill: LibrarySkill) => boolean {
  const roots = [...new Set(folders.flatMap((folder) => [folder, realLocation(folder)]))];
  const isListed = (path: string): boolean =>
    roots.some((root) => {
      const steps = portableRelative(root, path).split("/");
      return isInside(root, path) && steps.length <= host.skills.depth && !steps.some((step) => step.startsWith("."));
    });

  return (skill) => {
    const bundle = bundleFolder(skill);
    if (!bundle || skill.source.package || join(bundle, SKILL_FILE) !== skill.entry.file) return false;
    const linksToIt = (path: string): boolean => lstatIfExists(path) !== undefined && realLocation(path) === bundle;
    return isListed(bundle) || isListed(skill.entry.path) || roots.some((root) => linksToIt(join(root, skill.id)));
  };
}

/** kitbag does not edit a user's own skill, so it says what the host needs there instead. */
export function inPlaceWarnings(host: Host, skill: LibrarySkill): Diagnostic[] {
  const { hiddenBy } = host.skills;
  const path = skill.entry.file;
  if (!skill.header.implicitActivation && hiddenBy && !hidesItself(skill, hiddenBy)) {
    const hint = `Set ${hiddenBy.at.join(".")} to ${hiddenBy.value} in ${join(dirname(path), hiddenBy.file)}, or move the skill to .kitbag/skills.`;
    return [
      warning("HIDDEN_SKILL_SHOWN", `${host.name} shows the hidden skill ${skill.id} to its model`, { path, hint }),
    ];
  }
  if (skill.portable) return [];
  const hint =
    "Mend what `kitbag validate --strict` finds, or move it to .kitbag/skills to have a repaired copy delivered.";
  return [
    warning("SKILL_NOT_PORTABLE", `${host.name} reads ${skill.id} in place, and may drop or misread it`, {
      path,
      hint,
    }),
  ];
}

/** For a project: where the host and kitbag would not settle on the same skill for an id. */
export function otherWinnerWarnings(library: ResolvedLibrary, host: Host, skills: LibrarySkill[]): Diagnostic[] {
  const userFolder = host.skills.userFolder(hostPlaces(library.workspace));
  const winners = new Map(library.skills.map((skill) => [skill.id, skill]));
  return skills.flatMap((skill) => {
    const winner = winners.get(skill.id) ?? skill;
    const personal = join(userFolder, skill.id);
    const personalFolder = statIfExists(join(personal, SKILL_FILE)) && realLocation(personal);
    if (personalFolder === bundleFolder(skill) && personalFolder) return [];
    const outcome = personalFolder ? host.skills.onClash : "project-wins";
    if (outcome === "project-wins" && winner.hash === skill.hash) return [];
    if (outcome === "user-wins" && personalFolder === bundleFolder(winner)) return [];
    const choice = {
      "project-wins": `uses ${skill.qualifiedId}`,
      "user-wins": `uses ${personal}`,
      "lists-both": `lists both ${skill.qualifiedId} and ${personal}`,
    }[outcome];
    const message = `For ${skill.id}, ${host.name} ${choice}, while kitbag uses ${winner.qualifiedId}`;
    return [warning("HOST_PICKS_OTHER", message, { hint: "Rename or remove one of the two." })];
  });
}
