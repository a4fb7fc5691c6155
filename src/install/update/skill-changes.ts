import { isDeepStrictEqual } from "node:util";
import { compareText, oneLine } from "../../base/text.js";
import type { ScannedSkill } from "../../library/scan.js";
import { scriptsOf } from "../../skill/skill.js";
import { type Clash, namingOf } from "../clashes.js";
import type { SkillChange } from "./types.js";

const PROSE_FILE = /\.(md|txt)$/i;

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

/** All of a skill but its description, its instructions and the text of its documents. */
function withoutWords({ header, hooks, inlineCommands, resources }: ScannedSkill): unknown {
  const scripts = new Set(scriptsOf(resources));
  const files = resources.map((file) => (PROSE_FILE.test(file.path) && !scripts.has(file) ? file.path : file));
  return [{ ...header, description: "" }, hooks, inlineCommands, files];
}

function changeOf(before: ScannedSkill | undefined, after: ScannedSkill, clashes: Clash[]): SkillChange {
  const { id, header, hooks, inlineCommands } = after;
  const [description, earlier] = [oneLine(header.description), before && oneLine(before.header.description)];
  const tools = { from: before?.header.allowedTools ?? [], to: header.allowedTools };
  const commands = inlineCommands.filter((command) => !before?.inlineCommands.includes(command));
  const isReworded =
    before && before.hash !== after.hash && isDeepStrictEqual(withoutWords(before), withoutWords(after));
  return {
    id,
    change: before ? "changed" : "added",
    reworded: isReworded || undefined,
    description,
    earlierDescription: earlier === description ? undefined : earlier,
    scripts: changedScripts(before, after),
    hooks: hooks === before?.hooks ? undefined : hooks,
    commands: commands.length > 0 ? commands : undefined,
    allowedTools: isDeepStrictEqual(tools.from, tools.to) ? undefined : tools,
    ...namingOf(after, clashes),
  };
}

/** How the skills of a package differ between two commits, sorted by id. */
export function skillChanges(before: ScannedSkill[], after: ScannedSkill[], clashes: Clash[]): SkillChange[] {
  const old = new Map(before.map((skill) => [skill.id, skill]));
  const remaining = new Set(after.map(({ id }) => id));
  const removed = before
    .filter(({ id }) => !remaining.has(id))
    .map(
      ({ id, header }): SkillChange => ({
        id,
        change: "removed",
        description: oneLine(header.description),
        scripts: [],
      }),
    );
  const others = after.flatMap((skill) => {
    const earlier = old.get(skill.id);
    return earlier && deliveredForm(earlier) === deliveredForm(skill) ? [] : [changeOf(earlier, skill, clashes)];
  });
  return [...removed, ...others].sort((a, b) => compareText(a.id, b.id));
}
