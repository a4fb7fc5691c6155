// Which skills a run is about, and where the texts of each are to lie.
import { basename, join } from "node:path";
import { UserError, unlessBroken } from "../base/errors.js";
import { lstatIfExists, statIfExists } from "../base/files.js";
import { isInside, realLocation } from "../base/paths.js";
import { shellWord } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { enableHint } from "../disclosure/stack.js";
import { allUserFolders, HOSTS, hostPlaces, userFoldersOf } from "../hosts/hosts.js";
import { findSkill } from "../library/find.js";
import { bundleFolder, type LibrarySkill, onboardingOf } from "../library/library-skill.js";
import { hasLostOriginal } from "../library/lost-original.js";
import { asWritten } from "../library/onboarded.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { stowedIds } from "../library/stow-record.js";
import { findsInPlace } from "../prepare/in-place.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { ONBOARDING_FILE, readOnboarding } from "../skill/onboarding.js";

export interface Subject {
  /** The skill as it was written. */
  original: LibrarySkill;
  /** The skill in `folder`, if there is one yet. */
  present?: LibrarySkill;
  folder: string;
  /** Whether the original lies elsewhere, so that its files are copied. */
  copies: boolean;
  /** Whether a copy is to stand alone from now on, since its original is gone. */
  adopts?: boolean;
}

const isOwn = ({ source }: LibrarySkill): boolean => source.layer === "operator" && !source.catalog;

function checked(skill: LibrarySkill): LibrarySkill {
  if (skill.disabled)
    throw new UserError("SKILL_DISABLED", `${skill.qualifiedId} is disabled`, { hint: enableHint(skill) });
  if (skill.trusted) return skill;
  throw new UserError(
    "REPOSITORY_UNTRUSTED",
    `${skill.qualifiedId} is untrusted, so it cannot become one of your own`,
    {
      hint: "Review it with `kitbag trust`.",
    },
  );
}

/** The named skills, or else the first of each id among the operator's own. */
export function chooseSkills(library: ResolvedLibrary, ids: string[]): LibrarySkill[] {
  const named = ids.map((id) => checked(findSkill(library, id)));
  const skills = ids.length > 0 ? named : library.all.filter((skill) => isOwn(skill) && !skill.disabled);
  const seen = new Set<string>();
  return skills.filter(({ id }) => !seen.has(id) && seen.add(id));
}

export function refuseHostsFolder(workspace: Workspace): void {
  const own = realLocation(workspace.folders.skills);
  const shared = allUserFolders(workspace).find((folder) =>
    isInside(unlessBroken(() => realLocation(folder)) ?? folder, own),
  );
  if (!shared) return;
  throw new UserError(
    "FOLDER_READ_BY_HOST",
    `kitbag's skills folder is ${shared} too, which onboarding must not change`,
    {
      path: workspace.folders.skills,
      hint: "Replace the link between them with a folder of its own.",
    },
  );
}

/** Gives the function that finds a skill's place. It throws for a skill that can have none. */
export function subjectFinder(library: ResolvedLibrary, isNamed: boolean): (skill: LibrarySkill) => Subject {
  const { workspace, all } = library;
  const root = realLocation(workspace.folders.skills);
  const stowed = stowedIds(workspace);
  const finders = HOSTS.map((host) => findsInPlace(host, userFoldersOf(host, hostPlaces(workspace))));

  /** Whether writing in its folder changes nothing that a link, a host or `stow --undo` leads to. */
  const isKitbagsAlone = (skill: LibrarySkill): boolean =>
    skill.source.folder === workspace.folders.skills &&
    bundleFolder(skill) === join(root, skill.entry.relativePath) &&
    basename(skill.entry.file) === SKILL_FILE &&
    !finders.some((finds) => finds(skill));

  function freeFolder({ id, source, entry }: LibrarySkill): string {
    // In a skills folder, what is under skills/ wins over a namesake at the top.
    const isUnderSkills = source.folder === workspace.folders.skills && entry.relativePath.startsWith("skills/");
    const places = isUnderSkills ? [] : [join(root, id), join(root, "skills", id)];
    // A copy whose record cannot be read is missing from the library, and must not gain a second beside it.
    for (const record of places.map((place) => join(place, ONBOARDING_FILE)))
      if (statIfExists(record)) readOnboarding(record);
    const free = places.find((place) => !lstatIfExists(place) && realLocation(place) === place);
    if (free) return free;
    throw new UserError("SKILL_EXISTS", "There is no free place for its copy", {
      path: join(root, "skills", id),
      hint: "Move that away.",
    });
  }

  function ofOnboarded(present: LibrarySkill): Subject {
    if (!isKitbagsAlone(present)) {
      throw new UserError(
        "FOLDER_READ_BY_HOST",
        "It is onboarded, but is linked or lies outside kitbag's skills folder",
        {
          path: present.entry.path,
          hint: `Keep it in ${workspace.folders.skills} alone.`,
        },
      );
    }
    // What a repository or package has written since comes in only when it is named again.
    const follows = present.original && (isNamed || isOwn(present.original));
    const original = asWritten(follows ? present : { ...present, original: undefined });
    const adopts = isNamed && hasLostOriginal(library, present);
    return { original, present, folder: bundleFolder(present) ?? "", copies: original === present.original, adopts };
  }

  return (skill) => {
    const copy = onboardingOf(skill) ? skill : all.find(({ original }) => original === skill);
    if (copy) return ofOnboarded(copy);
    const holder = all.find((other) => other.id === skill.id && isOwn(other));
    if (holder && holder !== skill) {
      throw new UserError("SKILL_EXISTS", `A copy of it would take the id of your own ${skill.id}`, {
        path: holder.entry.path,
        hint: `Rename one of them, or onboard ${shellWord(holder.qualifiedId)}.`,
      });
    }
    if (isKitbagsAlone(skill) && !stowed.has(skill.id))
      return { original: skill, present: skill, folder: bundleFolder(skill) ?? "", copies: false };
    return { original: skill, folder: freeFolder(skill), copies: true };
  };
}
