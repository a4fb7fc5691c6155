import { generated, type WantedFiles } from "../portable/files.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { renderSkillFile } from "../skill/render.js";
import { OWN_ID } from "./own-parts.js";

export const GATEWAY = {
  name: OWN_ID,
  description: "Finds and loads the many skills that are not listed here. Use before a task that may have one.",
};

// No placeholder for the person's text: a host would paste it in, and each appends it by itself where there is none.
const INSTRUCTIONS = `Most skills are not listed. They load on demand, through kitbag.

If the user invoked this skill with some text, its first word is a skill's id: go to step 2. The rest is their request
to that skill. Never put it into a command.

1. Run \`kitbag match '<the task, in a few words of your own>'\`. If no skill fits, go on without one.
2. Run \`kitbag load '<id>'\`, and follow what it prints.
3. Run \`kitbag read '<id>' '<path>'\` when a step needs one of that skill's files.

Where you have the MCP tools \`skill_match\`, \`skill_load\` and \`skill_read_resource\`, use those instead.

If a load is refused, tell the user why, and do not guess at the instructions. Only the user may trust a repository.
If kitbag is not installed, say once that its README tells how to install it, and go on without it.`;

export function gatewayFiles(): WantedFiles {
  return new Map([[SKILL_FILE, generated(renderSkillFile(GATEWAY, INSTRUCTIONS))]]);
}
