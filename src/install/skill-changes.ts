import { compareText, oneLine } from "../base/text.js";
import type { ScannedSkill } from "../library/scan.js";
import { scriptsOf } from "../skill/skill.js";
import type { SkillChange } from "./types.js";

function changedScripts(before: ScannedSkill | undefined, after: ScannedSkill): string[] {
  const known = new Map(scriptsOf(before?.resources ?? []).map(({ path, hash }) => [path, hash]));
  return scriptsOf(after.resources)
    .filter(({ path, hash }) => known.get(path) !== hash)
    .map(({ path }) => path);
}

/** A host gets more than the content hash covers: the exact text of SKILL.md, and the modes of the files. */
function deliveredForm({ hash, fileHash, resources }: ScannedSkill): string {
  return JSON.stringify([hash, fileHash, resources.map(({ executable }) => executable)]);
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
      if (earlier && deliveredForm(earlier) === deliveredForm(skill)) return [];
      const change = describe(skill, earlier ? "changed" : "added", changedScripts(earlier, skill));
      return [skill.hooks && skill.hooks !== earlier?.hooks ? { ...change, hooks: skill.hooks } : change];
    }),
  ].sort((a, b) => compareText(a.id, b.id));
}
