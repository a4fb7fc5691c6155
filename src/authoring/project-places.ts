import { join } from "node:path";
import { refuseLinkOutside } from "../base/files.js";
import { isInside } from "../base/paths.js";
import { refuseHomeAsProject, type Workspace } from "../config/workspace.js";
import { OWN_SKILLS_FOLDER } from "../library/source-labels.js";

/** Whether the repository has the say over a path. One that holds the home folder is the operator's, and no clone. */
export function isInClone({ project, folders }: Workspace, path: string): boolean {
  return isInside(project.repositoryRoot, path) && !isInside(project.repositoryRoot, folders.home);
}

/** Where a project's new skills go. Throws if none may be written there. */
export function projectSkillsFolder(workspace: Workspace): string {
  refuseHomeAsProject(workspace);
  const folder = join(workspace.project.root, OWN_SKILLS_FOLDER);
  refuseLinkOutside(workspace.project.repositoryRoot, folder);
  return folder;
}
