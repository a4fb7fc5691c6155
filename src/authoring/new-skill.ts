import { mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Diagnostic } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { lstatIfExists } from "../base/files.js";
import { catalogPlaces } from "../catalog/locate.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { trustIfEmpty } from "../library/ask-trust.js";
import { resolveLibrary } from "../library/resolve.js";
import { SKILL_FILE } from "../skill/bundle.js";
import { acceptNew, namesakeWarnings } from "./accept-new.js";
import { newArtifact } from "./new-artifact.js";
import { refuseStrayOptions } from "./new-options.js";
import { projectSkillsFolder } from "./project-places.js";
import { skillOutline } from "./skill-outline.js";

export interface NewSkillOptions extends WorkspaceOptions {
  description?: string;
  /** Puts it among the operator's skills instead of the project's. */
  global?: boolean;
  /** Puts it in this skills folder. */
  dir?: string;
  /** The catalog's roots that have it by default, or `*` for all. */
  roots?: string[];
  /** The catalog's references that it gets. */
  references?: string[];
}

export interface NewSkillResult {
  kind: "skill";
  id: string;
  /** The new SKILL.md. */
  path: string;
  /** The index that now lists it, if it went into a catalog. */
  index?: string;
  /** Every file that was made or edited. */
  written: string[];
  diagnostics: Diagnostic[];
}

function skillsFolder(workspace: Workspace, { global, dir }: NewSkillOptions): string {
  if (dir !== undefined) return resolve(workspace.cwd, dir);
  return global ? workspace.folders.skills : projectSkillsFolder(workspace);
}

function belongsInCatalog(workspace: Workspace, { config, global, dir, roots, references }: NewSkillOptions): boolean {
  if (config !== undefined || roots !== undefined || references !== undefined) return true;
  return !global && dir === undefined && catalogPlaces(workspace).project !== undefined;
}

/**
 * Writes the outline of a skill that passes strict validation, and registers it if the project has a catalog.
 * Never overwrites anything.
 */
export async function newSkill(id: string, options: NewSkillOptions = {}): Promise<NewSkillResult> {
  refuseStrayOptions("skill", options);
  const { text } = skillOutline(id, options.description);
  const workspace = openWorkspace(options);
  if (belongsInCatalog(workspace, options)) return { ...(await newArtifact("skill", id, options)), kind: "skill" };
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
  writeFileSync(path, text, { flag: "wx" });

  const diagnostics = [...workspace.diagnostics, ...namesakeWarnings(library, id)];
  if (isInProject) diagnostics.push(...(await acceptNew(library, await resolveLibrary(workspace), "skills", id)));
  return { kind: "skill", id, path, written: [path], diagnostics };
}
