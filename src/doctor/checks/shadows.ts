import { groupBy } from "../../base/records.js";
import { aliasCommand, suggestedAlias } from "../../library/alias-offer.js";
import { driftNotes } from "../../library/drift-notes.js";
import type { LibrarySkill } from "../../library/library-skill.js";
import { shadowWarnings } from "../../library/shadows.js";
import { adopt, byRunning, type Check, type Fault } from "../check.js";
import { pendingTakeover } from "../from-air.js";
import { byNarrowing } from "../leave-out.js";
import { lacksPlan, type Survey } from "../survey.js";
import { saidAbout } from "../topics.js";
import type { Fix } from "../types.js";

const isUsers = ({ source }: LibrarySkill): boolean => source.layer === "repository" || source.layer === "operator";

function editFor(winner: LibrarySkill, loser: LibrarySkill): string {
  if (winner.source.layer === "builtin") return "Let the repository's win with `kitbag trust`.";
  const own = [loser, winner].find(isUsers);
  if (own?.source.catalog) return `Give ${own.qualifiedId} another key in its catalog's index, or remove it there.`;
  if (own) return `${winner.hash === loser.hash ? "Delete" : "Rename or delete"} ${own.entry.path}.`;
  const { source } = loser.source.layer === "package" ? loser : winner;
  return source.catalog ? `Leave @${source.scope}/${loser.id} out with "exclude" in air.json.` : byNarrowing(source);
}

/** An alias keeps both skills, which is of no use for a copy. */
function fixFor(winner: LibrarySkill, loser: LibrarySkill): Fix {
  const edit = editFor(winner, loser);
  if (!loser.source.package || winner.hash === loser.hash) return { hint: edit };
  const { hint, command } = byRunning(aliasCommand(loser, suggestedAlias(loser)), "to keep both");
  return { hint: `${hint} Or: ${edit}`, command };
}

function shadowed(winner: LibrarySkill, loser: LibrarySkill): Fault[] {
  const said = shadowWarnings([winner, loser]);
  if (loser.source.layer === "builtin") return said.map((found) => adopt(found));
  // Nothing is lost to a copy.
  const severity = winner.hash === loser.hash ? "info" : "warning";
  return said.map((found) => ({ ...found, severity, ...fixFor(winner, loser) }));
}

function shadowedIn(skills: LibrarySkill[]): Fault[] {
  const rivals = skills.filter(({ disabled, original }) => !disabled && !original);
  const byId = groupBy(rivals, ({ id }) => id);
  return [...byId.values()].flatMap(([winner, ...losers]) => losers.flatMap((loser) => shadowed(winner, loser)));
}

/** AIR's copy of a catalog's skill is no rival to be renamed: `prepare` takes it over. */
function withoutAirCopies(survey: Survey): LibrarySkill[] {
  const takeover = pendingTakeover(survey);
  const ids = takeover?.fix ? takeover.ids : [];
  const skills = survey.library?.all ?? [];
  return skills.filter(({ id, source }) => !(source.layer === "repository" && !source.catalog && ids.includes(id)));
}

export const shadows: Check = {
  id: "shadows",
  title: "Shadowed ids",
  run(survey) {
    const { library, deliveries } = survey;
    return [
      ...shadowedIn(withoutAirCopies(survey)),
      ...(library?.all.flatMap((skill) => driftNotes(library, skill)) ?? []).map((found) => adopt(found)),
      ...saidAbout("shadows", deliveries).map((found) =>
        // The hint that only says how to load yours leaves the clash as it is.
        found.code === "HOST_PICKS_OTHER" && found.hint?.startsWith("`kitbag load")
          ? { ...found, hint: `Rename your skill. Until then, ${found.hint}` }
          : adopt(found, "Delete one of the two."),
      ),
    ];
  },
  isPartial: lacksPlan,
};
