// Whether frontend work has screens to show. It has, unless the files or the operator say otherwise.

import { resolve } from "node:path";
import { realLocation } from "../../base/paths.js";
import { mainRepositoryRoot } from "../../config/project.js";
import type { Workspace } from "../../config/workspace.js";
import type { Change } from "../../evidence/types.js";
import { findFrontendFiles, isFrontendPath } from "../../frontend/check/files.js";
import { roleOf } from "../classify/files.js";
import type { Workflow } from "../stored.js";
import { isByWordingAlone } from "./steps.js";

export type Screens =
  | { are: "absent" | "waived"; reason: string }
  /** `isDoubtful`: only the task's wording says that it is frontend work. */
  | { are: "needed"; isDoubtful: boolean; howToWaive: string };

/** Scripts, content, images, fonts, and the templates that the classifier does not know. */
const MAY_REACH_A_PAGE =
  /\.([cm]?[jt]s|json|mdx|svg|png|jpe?g|gif|webp|avif|woff2?|[ot]tf|styl|php|liquid|njk|ejs|pug|haml|slim|cshtml|razor|heex|jinja2?|elm)$/i;

/** A repository's entry holds for all its worktrees. */
function operatorsReason({ settings, project, folders }: Workspace): string | undefined {
  const { root, repositoryRoot } = project;
  const main = mainRepositoryRoot(project);
  const located = (folder: string): string => realLocation(resolve(folders.home, folder.replace(/^~(?=$|[/\\])/, ".")));
  const entries = Object.entries(settings["frontend.withoutRender"]);
  return entries.find(([folder]) => [root, repositoryRoot, main].includes(located(folder)))?.[1].trim();
}

async function whyAbsent(workspace: Workspace, changes: Change[]): Promise<string | undefined> {
  const paths = changes.map(({ path }) => path);
  if (paths.some(isFrontendPath)) return undefined;
  if (!paths.some((path) => roleOf(path) !== "test" && MAY_REACH_A_PAGE.test(path)))
    return "No markup, style, script or image has changed";
  const { files, truncated } = await findFrontendFiles(workspace);
  return files.length === 0 && !truncated ? "The repository has no markup or style file" : undefined;
}

export async function screensOf(workspace: Workspace, workflow: Workflow, changes: Change[]): Promise<Screens> {
  const { folders, project } = workspace;
  const isDoubtful = isByWordingAlone(workflow, changes);
  const absent = isDoubtful && (await whyAbsent(workspace, changes));
  if (absent) return { are: "absent", reason: `${absent}, so there is nothing to look at` };
  const waived = operatorsReason(workspace);
  if (waived) {
    const reason = `Not rendered or looked at, by frontend.withoutRender in ${folders.settingsFile}: ${waived}`;
    return { are: "waived", reason };
  }
  const howToWaive = `If the project has no page at all, the user can give ${project.repositoryRoot} and a reason under frontend.withoutRender in ${folders.settingsFile}.`;
  return { are: "needed", isDoubtful, howToWaive };
}
