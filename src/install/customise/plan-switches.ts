import { UserError } from "../../base/errors.js";
import { didYouMean } from "../../base/nearest.js";
import { isDisabled, isPersonal, type Switches } from "../../library/disabled.js";
import { ownName } from "../../library/find.js";
import type { LibrarySkill } from "../../library/library-skill.js";
import type { ResolvedLibrary } from "../../library/resolve.js";
import { parseSkillReference } from "../../skill/ids.js";

export type Direction = "disable" | "enable";

interface SwitchPlan {
  switches: Switches;
  /** The skills that the names stand for. */
  skills: LibrarySkill[];
  /** The entries of the settings that were named, and stand for no skill here. */
  absent: string[];
}

const isPattern = (name: string): boolean => /^@[^*]+\/\*$/.test(name);
const patternOf = ({ source }: LibrarySkill): string => `@${source.scope}/*`;

/** To disable a bare id leaves a project's own skill alone, unless there is no other. */
function skillsNamed({ all }: ResolvedLibrary, name: string, direction: Direction): LibrarySkill[] {
  if (name.startsWith("@")) return all.filter((skill) => skill.qualifiedId === name || patternOf(skill) === name);
  const namesakes = all.filter(({ id }) => id === name);
  const personal = namesakes.filter(({ source }) => isPersonal(source));
  const projects = namesakes.filter((skill) => !personal.includes(skill));
  if (personal.length === 0) return projects;
  return direction === "enable" ? [...personal, ...projects.filter(({ disabled }) => disabled)] : personal;
}

function covers(name: string, entry: string): boolean {
  if (isPattern(name)) return entry.startsWith(name.slice(0, -1));
  return entry === name || parseSkillReference(entry).id === name;
}

function unknown({ all }: ResolvedLibrary, name: string, entries: string[]): UserError {
  const known = name.startsWith("@")
    ? [...all.flatMap((skill) => [skill.qualifiedId, patternOf(skill)]), ...entries]
    : [
        ...all.flatMap(({ id, header }) => [id, ...(header.otherIds ?? [])]),
        ...entries.map((entry) => parseSkillReference(entry).id),
      ];
  const hint =
    name.includes("*") && !isPattern(name)
      ? "The only pattern is @<scope>/*, as in '@builtin/*'."
      : (didYouMean(name, known) ?? "`kitbag list` shows the ids.");
  return new UserError("SKILL_NOT_FOUND", `There is no skill "${name}"`, { hint });
}

/** The least change to the two lists that does what was asked. Throws if any name is unknown. */
export function planSwitches(library: ResolvedLibrary, names: string[], direction: Direction): SwitchPlan {
  const { settings } = library.workspace;
  const switches = { "skills.disabled": settings["skills.disabled"], "skills.enabled": settings["skills.enabled"] };
  const entries = Object.values(switches).flat();
  const turnsOff = direction === "disable";
  const [own, opposite] = turnsOff
    ? (["skills.disabled", "skills.enabled"] as const)
    : (["skills.enabled", "skills.disabled"] as const);
  const drop = (key: keyof Switches, isUnwanted: (entry: string) => boolean): void => {
    switches[key] = switches[key].filter((entry) => !isUnwanted(entry));
  };
  const add = (entry: string): void => {
    switches[own] = [...new Set([...switches[own], entry])];
  };
  const [skills, absent] = [new Set<LibrarySkill>(), new Set<string>()];

  for (const typed of names) {
    const name = ownName(library, parseSkillReference(typed).name);
    const named = skillsNamed(library, name, direction);
    const recorded = entries.filter((entry) => covers(name, entry));
    if (named.length + recorded.length === 0) throw unknown(library, name, entries);

    drop(opposite, (entry) => covers(name, entry));
    if (isPattern(name) && turnsOff) add(name);
    else if (isPattern(name)) drop(own, (entry) => covers(name, entry));
    for (const skill of named) {
      skills.add(skill);
      // A project's catalog has the same scope as the personal one, so only the bare id spares its skill.
      const staysBare = turnsOff && name === skill.id && skill.source.catalog && isPersonal(skill.source);
      if (isDisabled(switches, skill) !== turnsOff) add(staysBare ? name : skill.qualifiedId);
    }
    if (named.length === 0) for (const entry of recorded) absent.add(entry);
  }
  return { switches, skills: [...skills], absent: [...absent] };
}
