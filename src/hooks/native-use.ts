import { basename, dirname, join } from "node:path";
import { unlessBroken } from "../base/errors.js";
import { readTextIfExists, statIfExists } from "../base/files.js";
import { ancestors } from "../base/paths.js";
import { recordLoad } from "../disclosure/journal.js";
import { type LastIndex, lastIndex } from "../disclosure/last-index.js";
import { hostPlaces, hostsNamed, projectFoldersOf, userFoldersOf } from "../hosts/hosts.js";
import type { SkillDigest } from "../library/digest.js";
import { readMarker } from "../ownership/marker.js";
import type { Seat } from "./seat.js";
import type { Traces } from "./traces.js";

/** The SKILL.md files that the host could mean by a name. None for one of its own commands. */
function filesNamed(name: string, { event, place }: Seat): string[] {
  if (basename(name) !== name) return [];
  return hostsNamed([event.host]).flatMap((host) => {
    const ofUser = userFoldersOf(host, hostPlaces(place));
    const ofProject = ancestors(place.cwd, place.project.repositoryRoot).flatMap((directory) =>
      projectFoldersOf(host).map((folder) => join(directory, folder)),
    );
    const folders = host.skills.onClash === "user-wins" ? [...ofUser, ...ofProject] : [...ofProject, ...ofUser];
    return (
      folders.map((folder) => join(folder, name, "SKILL.md")).find((file) => unlessBroken(() => statIfExists(file))) ??
      []
    );
  });
}

/** Undefined too for a stub, whose `kitbag load` is journalled in its place. */
function skillAt(file: string, index: LastIndex): SkillDigest | undefined {
  const marker = readMarker(dirname(file));
  if (!marker) return index.findByFile(file);
  const skill = index.find(marker.id);
  const isStub = /^ {4}kitbag load (.+)$/m.exec(readTextIfExists(file) ?? "")?.[1]?.includes(marker.source);
  return skill?.qualifiedId === marker.source && !isStub ? skill : undefined;
}

/** Journals the skills that the host has loaded by itself, and gives the ids of all that it has, stubs too. */
export async function journalNativeUse(seat: Seat, { named, read }: Traces): Promise<string[]> {
  const { event, place, notes, settings, conversation } = seat;
  const files = [...read, ...named.flatMap((name) => filesNamed(name, seat))];
  const index = files.length > 0 ? lastIndex(place) : undefined;
  const skills = files.flatMap((file) => (index && unlessBroken(() => skillAt(file, index))) ?? []);
  // Where the host gives an event no id, a skill counts once in a conversation.
  const occasion = event.id ?? "";
  for (const skill of skills) {
    const isNew = await conversation.update(({ journalled = {} }) =>
      journalled[skill.id] === occasion
        ? { result: false }
        : { change: { journalled: { ...journalled, [skill.id]: occasion } }, result: true },
    );
    if (isNew) await recordLoad({ ...notes, settings }, skill, { surface: "native", host: event.host });
  }
  return [...files.map((file) => basename(dirname(file))), ...skills.map(({ id }) => id)];
}
