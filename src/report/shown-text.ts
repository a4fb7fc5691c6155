import { sep } from "node:path";
import { maskSecrets } from "../audit/secrets.js";
import { withoutCredentials } from "../base/credentials.js";
import { isInside, portableRelative } from "../base/paths.js";
import { oneLine, printable } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";

/** Someone else's words, on one line. A page gets passed around, so a key in them is masked as in an audit. */
export function shownText(text: string): string {
  return printable(maskSecrets(oneLine(text)));
}

/** From the repository or the home folder, which is shorter and keeps the user's name off the page. */
export function shownPath({ project, folders }: Workspace, path: string): string {
  const isProjects = project.repositoryRoot !== folders.home && isInside(project.repositoryRoot, path);
  if (isProjects) return printable(portableRelative(project.repositoryRoot, path) || ".");
  return printable(isInside(folders.home, path) ? `~/${portableRelative(folders.home, path)}` : path);
}

/** The same for a message of kitbag's, which may hold paths, addresses and quotations. */
export function shownMessage({ project, folders }: Workspace, message: string): string {
  const short = message.replaceAll(project.repositoryRoot + sep, "").replaceAll(folders.home + sep, "~/");
  return shownText(withoutCredentials(short));
}
