import { resolve } from "node:path";
import type { Environment } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import { leadsOutside, lstatIfExists, readTextIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { type Stamp, stampOfText } from "../base/stamp.js";
import { operatorFolders, trustFile } from "../config/operator-folders.js";
import { findProject } from "../config/project.js";
import type { Workspace } from "../config/workspace.js";

/** As much of a workspace as can be had without parsing any settings. A `Workspace` is one too. */
export type Place = Pick<Workspace, "cwd" | "env" | "folders" | "project">;

export function locate(typedIn: string, env: Environment): Place {
  const cwd = realLocation(resolve(typedIn));
  const folders = operatorFolders(cwd, env);
  return { cwd, env, folders, project: findProject(cwd, folders.home) };
}

/** The files' content as one text, for comparing. Unlike a stamp, it tells apart two edits in quick succession. */
function contentOf(files: string[], { project }: Place): string {
  const isRefused = (file: string): boolean =>
    (file === project.settingsFile || file === project.lockFile) &&
    lstatIfExists(file)?.isSymbolicLink() === true &&
    leadsOutside(project.repositoryRoot, file);
  return JSON.stringify(files.map((file) => unlessBroken(() => !isRefused(file) && [readTextIfExists(file)])));
}

export function settingsContent(place: Place): string {
  return contentOf([place.folders.settingsFile, place.project.settingsFile], place);
}

/** All that decides which of a project's skills and packages are trusted. */
export function consentFiles({ folders, project }: Place): string[] {
  return [folders.settingsFile, project.settingsFile, trustFile(folders), project.lockFile];
}

export function consentStamp(place: Place): Stamp {
  return stampOfText(contentOf(consentFiles(place), place));
}
