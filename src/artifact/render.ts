import { resolve } from "node:path";
import { info } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { sha256 } from "../base/hash.js";
import { entersGitFolder, isInside, portableRelative, realLocation, staysBelow } from "../base/paths.js";
import { openWorkspace } from "../config/workspace.js";
import { publicArtifact, readContent } from "./content.js";
import { MOST_ARTIFACTS, saveRecord } from "./store.js";
import type { RenderArtifactOptions, RenderedArtifactResult } from "./types.js";

const ID_LENGTH = 12;

/** Where `path` leads, which must be a file of the repository's that has content. */
function fileInRepository(root: string, path: string): string {
  const refusal = (code: string, message: string, hint: string) => new UserError(code, message, { path, hint });
  const real = realLocation(path);
  if (!isInside(root, real) || entersGitFolder(root, real)) {
    const what = real === path ? "This is" : "This path leads";
    throw refusal("ARTIFACT_OUTSIDE", `${what} outside the repository's files`, `Copy the file into ${root}.`);
  }
  const stats = statIfExists(real);
  if (!stats) throw refusal("PATH_NOT_FOUND", "There is no such file", "Make it first: render only records a file.");
  if (!stats.isFile()) {
    throw refusal("FILE_UNREADABLE", "This is not a regular file", "Name one file; for a site, its index.html.");
  }
  if (stats.size === 0) throw refusal("ARTIFACT_EMPTY", "The file is empty", "Check the command that made it.");
  if (!staysBelow(portableRelative(root, real))) {
    throw refusal("ARTIFACT_OUTSIDE", "On Windows, this name would lead outside the repository", "Rename the file.");
  }
  return real;
}

/** Records a reference to the present content of a file in the repository. It converts and copies nothing. */
export async function renderArtifact(
  file: string,
  options: RenderArtifactOptions = {},
): Promise<RenderedArtifactResult> {
  const workspace = openWorkspace(options);
  const root = workspace.project.repositoryRoot;
  const real = fileInRepository(root, resolve(workspace.cwd, file));
  const content = await readContent(real);
  if (!content) {
    throw new UserError("ARTIFACT_CHANGED", "The file changed while it was read", {
      path: real,
      hint: "Wait for the program that writes it, then run this again.",
    });
  }
  const path = portableRelative(root, real);
  const id = sha256(`${path}\0${content.hash}`).slice(0, ID_LENGTH);
  const { saved, dropped } = await saveRecord(workspace, { id, path, ...content, workflow: options.workflow ?? null });
  const diagnostics = [...workspace.diagnostics];
  if (dropped) {
    const message = `Only ${MOST_ARTIFACTS} references are kept, so ${dropped.id} (${dropped.path}) was dropped`;
    diagnostics.push(info("ARTIFACT_DROPPED", message));
  }
  return { artifact: publicArtifact(root, saved, "current"), diagnostics };
}
