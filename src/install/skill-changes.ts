import { compareText, oneLine } from "../base/text.js";
import type { ScannedSkill } from "../library/scan.js";
import { scriptsOf } from "../skill/skill.js";
import type { SkillChange } from "./types.js";

function changedScripts(before: ScannedSkill | undefined, after: ScannedSkill): string[] {
  const known = new Map(scriptsOf(before?.resources ?? []).map(({ path, hash }) => [path, hash]));
  const scripts = scriptsOf(after.resources).filter(({ path, hash }) => known.get(path) !== hash);
  return [...scripts.map(({ path }) => path), ...(after.hooks && after.hooks !== before?.hooks ? ["hooks"] : [])];
}

/** How the skills of a package differ between two commits, sorted by id. */
export function skillChanges(before: ScannedSkill[], after: ScannedSkill[]): SkillChange[] {
  const old = new Map(before.map((skill) => [skill.id, skill]));
  const remaining = new Set(after.map(({ id }) => id));
  const describe = ({ id, header }: ScannedSkill, change: SkillChange["change"], scripts: string[]): SkillChange => ({
    id,
    change,
    description: oneLine(header.description),
    scripts,
  });
  return [
    ...before.filter(({ id }) => !remaining.has(id)).map((skill) => describe(skill, "removed", [])),
    ...after.flatMap((skill) => {
      const earlier = old.get(skill.id);
      const scripts = changedScripts(earlier, skill);
      if (earlier?.hash === skill.hash && scripts.length === 0) return [];
      return [describe(skill, earlier ? "changed" : "added", scripts)];
    }),
  ].sort((a, b) => compareText(a.id, b.id));
}
