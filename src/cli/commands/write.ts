import { dirname } from "node:path";
import { exportSkill } from "../../authoring/export-skill.js";
import { newArtifact } from "../../authoring/new-artifact.js";
import { isKindName, kindNamed } from "../../authoring/new-options.js";
import { newSkill } from "../../authoring/new-skill.js";
import type { NewArtifactOptions } from "../../authoring/new-types.js";
import { validate as validateSkills } from "../../authoring/validate.js";
import { UsageError } from "../../base/errors.js";
import { count, shellWord } from "../../base/text.js";
import { KINDS } from "../../catalog/catalog.js";
import { NOUNS } from "../../catalog/kinds.js";
import { describeOrigin } from "../../disclosure/model-text.js";
import type { Handler } from "../command.js";
import { describeSelecting } from "../describe/new-part.js";
import { describeNext } from "../describe/next.js";
import { shownFrom } from "../describe/path.js";

type NewFlags = Omit<NewArtifactOptions, "roots" | "references" | "skills" | "mcpServers" | "hooks" | "plugins"> &
  Partial<Record<"root" | "reference" | "skill" | "mcpServer" | "hook" | "plugin", string[]>>;

export const create: Handler<NewFlags> = async ({ workspace, args, flags }) => {
  const [first = "", ...words] = args;
  if (words.length === 0 && isKindName(first)) {
    throw new UsageError("ID_MISSING", `The new ${first} needs an id`, {
      hint: `Run \`kitbag new ${first} <id>\`, or \`kitbag new skill ${first}\` for a skill of that name.`,
    });
  }
  const [kind, id] = words.length > 0 ? [kindNamed(first), words.join(" ")] : (["skill", first] as const);
  const {
    root: roots,
    reference: references,
    skill: skills,
    mcpServer: mcpServers,
    hook: hooks,
    plugin: plugins,
  } = flags;
  const options = { ...flags, ...workspace, roots, references, skills, mcpServers, hooks, plugins };
  const result = kind === "skill" ? await newSkill(id, options) : await newArtifact(kind, id, options);
  const registered = result.index === undefined ? result.written.length : result.written.indexOf(result.index);
  const text = result.written.map((path, at) => {
    if (at < registered) return `Wrote ${path}`;
    return at === registered ? `Registered ${id} in ${path}` : `Listed that index in ${path}`;
  });
  const check = `kitbag validate ${shellWord(shownFrom(workspace.cwd, dirname(result.path)))}`;
  const closing =
    kind === "skill"
      ? describeNext(check, "It checks the skill, once you have written it.")
      : describeSelecting(kind, id, options);
  return { json: result, text, closing };
};

export const validate: Handler<{ strict?: boolean }> = async ({ workspace, args, flags }) => {
  const result = await validateSkills({ ...workspace, path: args[0], strict: flags.strict });
  const checked = [...result.skills.map((skill) => ({ ...skill, kind: "skills" as const })), ...result.artifacts];
  const amounts = KINDS.map((kind) => ({ kind, amount: checked.filter((item) => item.kind === kind).length }))
    .filter(({ amount }) => amount > 0)
    .map(({ kind, amount }) => count(amount, NOUNS[kind]));
  const invalid = checked.filter(({ valid }) => !valid).length;
  const verdict = result.valid ? "all valid" : invalid > 0 ? `${invalid} not valid` : "not valid together";
  const bare = result.valid ? "The catalog is valid, and has no entries of its own." : "The catalog is not valid.";
  return {
    json: result,
    text: [checked.length > 0 ? `${amounts.join(", ")} checked: ${verdict}.` : bare],
    failed: !result.valid,
    listsAll: true,
  };
};

export const exportBundle: Handler<{ dir: string; builtInOnly?: boolean; host?: string }> = async ({
  workspace,
  args,
  flags,
}) => {
  const { dir, builtInOnly, host } = flags;
  const result = await exportSkill(args[0] ?? "", { ...workspace, dir, builtInOnly, host });
  return { json: result, text: [`Exported ${result.skill.id} (${describeOrigin(result.skill)}) to ${result.path}`] };
};
