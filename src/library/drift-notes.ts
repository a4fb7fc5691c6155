import { type Diagnostic, info } from "../base/diagnostics.js";
import { shellWord } from "../base/text.js";
import { ejectedFrom, type LibrarySkill } from "./library-skill.js";
import { lostOriginalNotes } from "./lost-original.js";
import { staleNotes } from "./onboarded-notes.js";
import type { ResolvedLibrary } from "./resolve.js";

/** For an ejected copy: what has become of its built-in since, if anything. */
function ejectionNotes({ byName }: ResolvedLibrary, copy: LibrarySkill): Diagnostic[] {
  const origin = ejectedFrom(copy);
  const builtIn = origin && byName.get(origin.qualifiedId);
  if (!origin || builtIn?.hash === origin.hash) return [];
  const path = copy.entry.file;
  if (!builtIn) {
    const message = `${copy.id} was ejected from ${origin.qualifiedId}, which kitbag no longer ships`;
    return [info("BUILT_IN_DROPPED", message, { path, hint: "Delete its x-kitbag-ejected-from line to adopt it." })];
  }
  const look = `\`kitbag show ${shellWord(builtIn.qualifiedId)}\` prints the new text, which is in ${builtIn.entry.path}.`;
  const next =
    copy.hash === origin.hash
      ? "Your copy has no edits: delete it to use the new one."
      : `Once you have taken what you want, end the x-kitbag-ejected-from line with sha256:${builtIn.hash}, or delete that line.`;
  const message = `${builtIn.qualifiedId} has changed since ${copy.id} was ejected from it`;
  return [info("BUILT_IN_CHANGED", message, { path, hint: `${look} ${next}` })];
}

/** For an ejected or onboarded skill: what has become of the one that it was made from. */
export function driftNotes(library: ResolvedLibrary, skill: LibrarySkill): Diagnostic[] {
  return [...ejectionNotes(library, skill), ...lostOriginalNotes(library, skill), ...staleNotes(skill)];
}
