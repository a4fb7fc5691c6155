import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UsageError, UserError } from "../base/errors.js";
import { lstatIfExists, refuseLinkOutside } from "../base/files.js";
import { slugify } from "../base/text.js";
import { STRICT_LIMITS } from "../config/settings.js";
import { openWorkspace, refuseHomeAsProject, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import { resolveLibrary } from "../library/resolve.js";
import { OWN_SKILLS_FOLDER } from "../library/sources.js";
import { trustJudge } from "../library/trust.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { isSpecName, SPEC_NAME_RULE } from "../skill/ids.js";
import { refuseOverLimit } from "../skill/limits.js";
import { renderSkillFile } from "../skill/render.js";

export interface NewSkillOptions extends WorkspaceOptions {
  description?: string;
  /** Puts it among the operator's skills instead of the project's. */
  global?: boolean;
  /** Puts it in this skills folder. */
  dir?: string;
}

export interface NewSkillResult {
  id: string;
  /** The new SKILL.md. */
  path: string;
  diagnostics: Diagnostic[];
}

const OUTLINE = `Say in a sentence or two what goes wrong without this skill.

## Method

1. List the steps in order, with the traps that a newcomer would miss.
2. Put long detail in a references folder, and link to it from the step that needs it.

## When to stop

Say what to report at the end, and when to ask instead of guessing.`;

function skillsFolder(workspace: Workspace, { global, dir }: NewSkillOptions): string {
  if (global && dir !== undefined) {
    throw new UsageError("OPTIONS_CONFLICT", "--global and --dir name two different folders", { hint: "Choose one." });
  }
  if (dir !== undefined) return resolve(workspace.cwd, dir);
  if (global) return workspace.folders.skills;
  refuseHomeAsProject(workspace);
  const folder = join(workspace.project.root, OWN_SKILLS_FOLDER);
  refuseLinkOutside(workspace.project.repositoryRoot, folder);
  return folder;
}

/** Writes the outline of a skill that passes strict validation. Never overwrites anything. */
export async function newSkill(id: string, options: NewSkillOptions = {}): Promise<NewSkillResult> {
  if (!isSpecName(id)) {
    const suggestion = isSpecName(slugify(id)) ? ` Try ${slugify(id)}.` : "";
    throw new UsageError("ID_INVALID", `"${id}" cannot be a new skill's id`, {
      hint: `Use ${SPEC_NAME_RULE}.${suggestion}`,
    });
  }
  const description =
    options.description?.trim() || `Say when to use ${id}, and what it does. A model chooses by this line.`;
  refuseOverLimit(STRICT_LIMITS, "limits.descriptionCharacters", "The description", [...description].length);
  const workspace = openWorkspace(options);
  const folder = join(skillsFolder(workspace, options), id);
  const obstacle = [folder, `${folder}.md`].find(lstatIfExists);
  if (obstacle)
    throw new UserError("SKILL_EXISTS", "This exists already", {
      path: obstacle,
      hint: "Edit it, or choose another id.",
    });

  const library = await resolveLibrary(workspace, options.global ? "personal" : "everything");
  const isInProject = !options.global && options.dir === undefined;
  if (isInProject) await trustIfEmpty(library);
  const path = join(folder, SKILL_FILE);
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, renderSkillFile({ name: id, description }, OUTLINE), { flag: "wx" });

  const diagnostics = [...workspace.diagnostics];
  const namesake = library.skills.find((skill) => skill.id === id);
  if (namesake)
    diagnostics.push(
      warning("SKILL_SHADOWED", `${namesake.qualifiedId} has the same id`, { path: namesake.entry.path }),
    );
  if (isInProject && !trustJudge(workspace).trusted) {
    const message = "No host gets the skill while this repository is not trusted";
    diagnostics.push(warning("REPOSITORY_UNTRUSTED", message, { hint: "Run `kitbag trust`." }));
  }
  return { id, path, diagnostics };
}
