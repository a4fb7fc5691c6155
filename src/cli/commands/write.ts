import { exportSkill } from "../../authoring/export-skill.js";
import { newSkill } from "../../authoring/new-skill.js";
import { validate as validateSkills } from "../../authoring/validate.js";
import { UsageError } from "../../base/errors.js";
import { count } from "../../base/text.js";
import { describeOrigin } from "../../disclosure/model-text.js";
import type { Handler } from "../command.js";

export const create: Handler<{ description?: string; global?: boolean; dir?: string }> = async ({
  workspace,
  args,
  flags,
}) => {
  const [kind, ...words] = args.length > 1 ? args : ["skill", ...args];
  if (kind !== "skill") {
    throw new UsageError("KIND_UNKNOWN", `"${kind}" is no kind that kitbag can start`, {
      hint: "Run `kitbag new <id>`, with hyphens between the id's words.",
    });
  }
  const { description, global, dir } = flags;
  const result = await newSkill(words.join(" "), { ...workspace, description, global, dir });
  return { json: result, text: [`Wrote ${result.path}`] };
};

export const validate: Handler<{ strict?: boolean }> = async ({ workspace, args, flags }) => {
  const result = await validateSkills({ ...workspace, path: args[0], strict: flags.strict });
  const invalid = result.skills.filter(({ valid }) => !valid).length;
  const verdict = result.valid ? "all valid" : invalid > 0 ? `${invalid} not valid` : "not valid together";
  return {
    json: result,
    text: [`${count(result.skills.length, "skill")} checked: ${verdict}.`],
    failed: !result.valid,
    listsAll: true,
  };
};

export const exportBundle: Handler<{ dir: string; builtInOnly?: boolean }> = async ({ workspace, args, flags }) => {
  const result = await exportSkill(args[0] ?? "", { ...workspace, dir: flags.dir, builtInOnly: flags.builtInOnly });
  return { json: result, text: [`Exported ${result.skill.id} (${describeOrigin(result.skill)}) to ${result.path}`] };
};
