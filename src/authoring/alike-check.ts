import { type Diagnostic, warning } from "../base/diagnostics.js";
import { nameSome } from "../base/text.js";
import type { LibrarySkill } from "../library/library-skill.js";
import { alikeGroups } from "../match/alike.js";

/** One warning for each group of alike descriptions that a checked skill is in. Hidden skills compete with none. */
export function alikeDescriptions(checked: LibrarySkill[], library: LibrarySkill[]): Diagnostic[] {
  const ids = new Set(checked.map(({ id }) => id));
  const skills = [...checked, ...library.filter(({ id }) => !ids.has(id))]
    .filter(({ header }) => header.implicitActivation)
    .map(({ id, header, entry }) => ({ id, description: header.description, path: entry.file }));
  return alikeGroups(skills).flatMap(([first, ...others]) => {
    if (!first || !ids.has(first.id)) return [];
    const message = `The description of ${first.id} is too like that of ${nameSome(others.map(({ id }) => id))} to tell them apart`;
    const hint = "Say in each what only that skill is for, or merge them.";
    return warning("DESCRIPTIONS_ALIKE", message, { path: first.path, hint });
  });
}
