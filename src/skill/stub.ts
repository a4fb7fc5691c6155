import { shellWord } from "../base/text.js";
import type { Manifest } from "./manifest.js";
import { HIDING_KEY } from "./markdown-skill.js";
import { renderSkillFile } from "./render.js";

interface StubbedSkill {
  qualifiedId: string;
  header: Pick<Manifest, "description" | "implicitActivation">;
}

/** A SKILL.md that sends the model to `kitbag load`. Of the skill's own words it holds only the description. */
export function stubText({ qualifiedId, header }: StubbedSkill, name: string): string {
  // Claude Code fills in `$1` and `$ARGUMENTS`. To a shell, the quotes that part them change nothing.
  const id = shellWord(qualifiedId).replaceAll("$", () => "$''");
  const body = [
    "kitbag holds this skill, and checks its requirements when it loads. Run this in a shell, and follow what it prints:",
    `    kitbag load ${id}`,
    "If it refuses, or kitbag is not installed, tell the user why. Do not guess at the instructions.",
  ];
  const hiding = header.implicitActivation ? {} : { [HIDING_KEY]: true };
  return renderSkillFile({ name, description: header.description, ...hiding }, body.join("\n\n"));
}
