import { UsageError } from "../base/errors.js";
import { slugify } from "../base/text.js";
import { STRICT_LIMITS } from "../config/settings.js";
import { isSpecName, SPEC_NAME_RULE } from "../skill/ids.js";
import { refuseOverLimit } from "../skill/limits.js";
import { renderSkillFile } from "../skill/render.js";

const OUTLINE = `Say in a sentence or two what goes wrong without this skill.

## Method

1. List the steps in order, with the traps that a newcomer would miss.
2. Put long detail in a references folder, and link to it from the step that needs it.

## When to stop

Say what to report at the end, and when to ask instead of guessing.`;

/** The SKILL.md of a new skill, which passes strict validation. Throws for an id or description that would not. */
export function skillOutline(id: string, typedDescription?: string): { description: string; text: string } {
  if (!isSpecName(id)) {
    const suggestion = isSpecName(slugify(id)) ? ` Try ${slugify(id)}.` : "";
    throw new UsageError("ID_INVALID", `"${id}" cannot be a new skill's id`, {
      hint: `Use ${SPEC_NAME_RULE}.${suggestion}`,
    });
  }
  const description =
    typedDescription?.trim() || `Say when to use ${id}, and what it does. A model chooses by this line.`;
  refuseOverLimit(STRICT_LIMITS, "limits.descriptionCharacters", "The description", [...description].length);
  return { description, text: renderSkillFile({ name: id, description }, OUTLINE) };
}
