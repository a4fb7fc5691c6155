import type { Settings } from "../config/settings.js";
import type { Source } from "./sources.js";

export type Switches = Pick<Settings, "skills.disabled" | "skills.enabled">;

interface NamedSkill {
  id: string;
  source: Source;
  qualifiedId?: string;
}

/** Whether it is the operator's wherever they work, rather than one project's. */
export function isPersonal({ layer, package: origin }: Source): boolean {
  return origin ? origin.global : layer !== "repository";
}

/** Where both lists name the skill, the closer spelling holds, and `skills.disabled` on a tie. */
export function isDisabled(
  { "skills.disabled": off, "skills.enabled": on }: Switches,
  { id, source, qualifiedId = "" }: NamedSkill,
): boolean {
  if (off.length === 0) return false;
  const scope = `@${source.scope}/`;
  // The settings hold in every project, so a bare id never reaches a project's own skill.
  for (const name of [qualifiedId, scope + id, isPersonal(source) ? id : "", `${scope}*`]) {
    if (off.includes(name)) return true;
    if (on.includes(name)) break;
  }
  return false;
}
