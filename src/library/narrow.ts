import { type Diagnostic, warning } from "../base/diagnostics.js";
import { didYouMean } from "../base/nearest.js";
import { groupBy } from "../base/records.js";
import { parseSkillReference } from "../skill/ids.js";
import type { Source } from "./sources.js";

/** The ids, with all that they depend on. */
export function withDependencies(ids: string[], dependenciesOf: (id: string) => string[]): Set<string> {
  const wanted = new Set(ids);
  for (const id of wanted) for (const reference of dependenciesOf(id)) wanted.add(parseSkillReference(reference).id);
  return wanted;
}

/** Picks the ids that were chosen from a source, and the dependencies that they could not load without. */
export function narrowing<Item extends { id: string }>(
  { only, scope }: Source,
  { skills, refused }: { skills: Item[]; refused: { id: string }[] },
  dependenciesOf: (skill: Item) => string[],
): { isWanted(item: { id: string }): boolean; missing: Diagnostic[] } {
  if (!only) return { isWanted: () => true, missing: [] };
  const byId = groupBy(skills, ({ id }) => id);
  const wanted = withDependencies(only, (id) => byId.get(id)?.slice(0, 1).flatMap(dependenciesOf) ?? []);
  const missing = only
    .filter((id) => !byId.has(id) && !refused.some((skill) => skill.id === id))
    .map((id) =>
      warning("PACKAGE_SKILL_MISSING", `Package ${scope} has no skill "${id}"`, {
        hint: didYouMean(id, byId.keys()) ?? "Add the package without --skill to see what it has.",
      }),
    );
  return { isWanted: ({ id }) => wanted.has(id), missing };
}
