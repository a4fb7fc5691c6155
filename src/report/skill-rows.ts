import { publicUrl } from "../base/credentials.js";
import { isInside } from "../base/paths.js";
import { groupBy } from "../base/records.js";
import { compareText, printable, shortCommit } from "../base/text.js";
import { bundleFolder, type LibrarySkill } from "../library/library-skill.js";
import { scopedId } from "../library/precedence.js";
import type { Source } from "../library/sources.js";
import { scriptsOf } from "../skill/skill.js";
import { type Facts, neverUsed } from "./facts.js";
import { shownPath, shownText } from "./shown-text.js";
import type { SkillRow } from "./skill-row.js";

/** Bounds the page where thousands of skills have one description. */
const MOST_NAMED = 5;

function originOf({ layer, scope, catalog }: Source): string {
  if (catalog) return `Catalog ${scope}`;
  return { repository: "Repository", operator: "Your own", package: `Package ${scope}`, builtin: "Built in" }[layer];
}

function sourceOf({ package: origin }: Source): string | undefined {
  return origin?.url && printable(publicUrl(origin.url) + (origin.commit ? ` at ${shortCommit(origin.commit)}` : ""));
}

/** A finding names its skill by scope and id, which two skills can share. */
function findingsBySkill(
  { audit }: Facts,
  skills: LibrarySkill[],
): Map<LibrarySkill | undefined, SkillRow["findings"]> {
  const named = groupBy(skills, scopedId);
  const owned = groupBy(audit?.findings ?? [], ({ artifact = "", path }) => {
    const namesakes = named.get(artifact);
    return namesakes?.find((skill) => isInside(bundleFolder(skill) ?? skill.entry.file, path)) ?? namesakes?.[0];
  });
  return new Map([...owned].map(([skill, found]) => [skill, { count: found.length, worst: found[0].severity }]));
}

function rivalsById({ alike = [] }: Facts): Map<string, string[]> {
  const rivals = new Map<string, string[]>();
  for (const group of alike) {
    const some = group.slice(0, MOST_NAMED + 1).map(({ id }) => id);
    for (const { id } of group) rivals.set(id, some.filter((other) => other !== id).slice(0, MOST_NAMED));
  }
  return rivals;
}

const isBuiltIn = ({ source }: LibrarySkill): number => Number(source.layer === "builtin");

/** Every skill, by id and with the built-ins last, since nobody chose those. */
export function skillRows(facts: Facts): SkillRow[] {
  const { workspace, library, journal, use = [] } = facts;
  if (!library) return [];
  const namesakes = groupBy(library.all, ({ id }) => id);
  const [findings, rivals] = [findingsBySkill(facts, library.all), rivalsById(facts)];
  const loads = new Map(use.filter((one) => one.use !== "unknown").map((one) => [one.id, one.loads]));
  const lastLoads = new Map(journal?.events.map(({ id, time }) => [id, time]));
  const unused = new Set(neverUsed(facts).map(({ id }) => id));

  /** Use, likeness and shadowing go by id, and so belong to the skill that wins it. */
  function standingOf(skill: LibrarySkill): Partial<SkillRow> {
    const { id, disabled } = skill;
    const winner = library?.byName.get(id);
    if (disabled || !winner) return { disabled };
    if (winner !== skill)
      return { shadowedBy: [printable(winner.qualifiedId), shownPath(workspace, winner.entry.path)] };
    const losers = namesakes.get(id)?.filter((other) => other !== skill && !other.disabled) ?? [];
    const lastLoad = lastLoads.get(id);
    return {
      loads: loads.get(id),
      lastLoad: lastLoad && printable(lastLoad.slice(0, 10)),
      unused: unused.has(id) || undefined,
      shadows: losers.length > 0 ? losers.map(({ qualifiedId }) => printable(qualifiedId)) : undefined,
      alike: rivals.get(id)?.map(printable),
    };
  }

  return library.all
    .toSorted((a, b) => isBuiltIn(a) - isBuiltIn(b) || compareText(a.id, b.id))
    .map((skill) => ({
      id: printable(skill.id),
      qualifiedId: printable(skill.qualifiedId),
      description: shownText(skill.header.description),
      origin: printable(originOf(skill.source)),
      source: sourceOf(skill.source),
      path: shownPath(workspace, skill.entry.path),
      trusted: skill.trusted,
      bytes: skill.instructionBytes,
      resources: skill.resources.length,
      scripts: scriptsOf(skill.resources).length,
      findings: findings.get(skill),
      ...standingOf(skill),
    }));
}
