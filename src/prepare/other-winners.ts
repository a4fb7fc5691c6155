import { join } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { nameSome } from "../base/text.js";
import type { Host } from "../hosts/host.js";
import { hostPlaces, userFoldersOf } from "../hosts/hosts.js";
import { bundleFolder, type LibrarySkill } from "../library/library-skill.js";
import { isOnboardedFor } from "../library/onboarded.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { readMarker } from "../ownership/marker.js";
import { SKILL_FILE } from "../skill/bundle.js";

/** Where a host ships a skill under one of these ids, and does not give way. */
export function shippedSkillWarnings(host: Host, skills: LibrarySkill[]): Diagnostic[] {
  const { ids, wins } = host.skills.shipped;
  return skills
    .filter(({ id }) => ids.includes(id))
    .map(({ id, qualifiedId }) => {
      const message = `${host.name} ships a skill named ${id}, and offers it ${wins ? "instead of" : "beside"} ${qualifiedId}`;
      return warning("HOST_PICKS_OTHER", message, { hint: `\`kitbag load ${id}\` always gives yours.` });
    });
}

/** For a project: where the host and kitbag would not settle on the same text for an id. */
export function otherWinnerWarnings(library: ResolvedLibrary, host: Host, skills: LibrarySkill[]): Diagnostic[] {
  const userFolders = userFoldersOf(host, hostPlaces(library.workspace)).filter((folder) =>
    unlessBroken(() => statIfExists(folder)),
  );
  const byFolder = new Map(library.all.map((skill) => [bundleFolder(skill), skill]));

  /** The user's folder of that id, and the skill that it holds or is a delivered copy of. */
  function personalSkill(id: string): { path: string; hash?: string } | undefined {
    const path = userFolders.map((folder) => join(folder, id)).find((folder) => statIfExists(join(folder, SKILL_FILE)));
    if (!path) return undefined;
    const copied = readMarker(path)?.source;
    return { path, hash: (copied ? library.byName.get(copied) : byFolder.get(realLocation(path)))?.hash };
  }

  return skills.flatMap((skill) => {
    const holder = library.byName.get(skill.id) ?? skill;
    const winner = isOnboardedFor(holder, host.id) ? holder : (holder.original ?? holder);
    const personal = unlessBroken(() => personalSkill(skill.id));
    if (!personal && skill.hash === winner.hash) return [];
    const outcome = personal ? host.skills.onClash : "project-wins";
    const { hashes, choice } = {
      "project-wins": { hashes: [skill.hash], choice: `uses ${skill.qualifiedId}` },
      "user-wins": { hashes: [personal?.hash], choice: `uses ${personal?.path}` },
      "picks-either": {
        hashes: [skill.hash, personal?.hash],
        choice: `uses either ${skill.qualifiedId} or ${personal?.path}`,
      },
      "lists-both": {
        hashes: [skill.hash, personal?.hash],
        choice: `lists both ${skill.qualifiedId} and ${personal?.path}`,
      },
    }[outcome];
    if (hashes.every((hash) => hash === winner.hash)) return [];
    const message = `For ${skill.id}, ${host.name} ${choice}, while kitbag uses ${winner.qualifiedId}`;
    return [warning("HOST_PICKS_OTHER", message, { hint: "Rename or remove one of the two." })];
  });
}

/** A copy is given a name of its own, but kitbag does not edit the skills that a host reads in place. */
export function sameNameWarnings(host: Host, inPlace: LibrarySkill[]): Diagnostic[] {
  const { reach, onClash } = host.skills;
  if (reach.namesByFolder || onClash === "lists-both") return [];
  return [...groupBy(inPlace, ({ id, declaredName = id }) => declaredName)].flatMap(([name, skills]) => {
    if (skills.length < 2) return [];
    const message = `${host.name} lists only one of ${nameSome(skills.map(({ id }) => id))}, as each has the name ${name}`;
    const hint =
      "Give each its folder's name, or move them to .kitbag/skills to have copies delivered under their ids.";
    const misnamed = skills.find(({ id }) => id !== name);
    return [warning("HOST_PICKS_OTHER", message, { path: misnamed?.entry.file, hint })];
  });
}
