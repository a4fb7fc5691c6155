import { sep } from "node:path";
import { withoutCredentials } from "../base/credentials.js";
import { isInside, portableRelative } from "../base/paths.js";
import { oneLine, printable, printableLine } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { maskSecrets } from "../secrets/mask.js";

/** Someone else's words, on one line. A page gets passed around, so a key in them is masked as in an audit. */
export function shownText(text: string): string {
  return printable(maskSecrets(oneLine(text)));
}

/** The nearer of two that nest comes first. */
function startingPoints({ project, folders }: Workspace): [folder: string, spelling: string][] {
  const home: [string, string] = [folders.home, "~/"];
  return isInside(project.repositoryRoot, folders.home) ? [home] : [[project.repositoryRoot, ""], home];
}

/** From the repository or the home folder, which is shorter and keeps the user's name off the page. */
export function shownPath(workspace: Workspace, path: string): string {
  const start = startingPoints(workspace).find(([folder]) => isInside(folder, path));
  return printableLine(start ? start[1] + portableRelative(start[0], path) || "." : path);
}

/** For a message of kitbag's, which may hold paths, addresses and quotations. */
export function shownMessage(workspace: Workspace, message: string): string {
  const shortened = startingPoints(workspace).reduce(
    (text, [folder, spelling]) =>
      text.replaceAll(folder + sep, (found, at) => (/[\s"'(`]/.test(text[at - 1] ?? " ") ? spelling : found)),
    message,
  );
  return shownText(withoutCredentials(shortened));
}
