import { join, posix } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { statIfExists } from "../base/files.js";
import { tryGit } from "../base/git.js";
import { nameSome } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { gitOptions } from "../packages/checkout.js";
import type { Clone } from "../packages/clone.js";
import { isLocalPath } from "../packages/source.js";
import type { AddRequest } from "./add-request.js";
import type { Inspection } from "./inspect.js";
import { filesOf } from "./part-preview.js";

const PLUGIN_DECLARATION = /(^|\/)(\.claude-plugin\/[^/]+|hooks\/hooks)\.json$/;

/** Names the files of skills and plugins in a local source that differ from the commit being added. */
export async function uncommittedWarning(
  workspace: Workspace,
  { spec, fetchUrl, commit }: AddRequest,
  clone: Clone,
  { root, skills, hooks, servers }: Inspection,
): Promise<Diagnostic | undefined> {
  const isNewestCommit = spec.ref === undefined && commit === undefined;
  if (!isNewestCommit || !isLocalPath(fetchUrl) || !statIfExists(join(fetchUrl, ".git"))) return undefined;
  // Our clone looks at the source's files, because git run in the source would obey its settings, which can
  // name commands.
  const { stdout } = await tryGit(
    [
      `--work-tree=${fetchUrl}`,
      "--literal-pathspecs",
      "ls-files",
      "-z",
      "--others",
      "--modified",
      "--exclude-standard",
      "--",
      spec.path ?? ".",
    ],
    { ...gitOptions(workspace, clone.folder), settings: ["core.autocrlf=input", "core.fileMode=false"] },
  );
  const places = skills.map(({ entry }) => posix.join("/", spec.path ?? "", entry.relativePath, "/"));
  const isPartOfSkill = (file: string): boolean =>
    (!spec.skills && /(^|\/)skill\.md$/i.test(file)) || places.some((place) => `/${file}/`.startsWith(place));
  const carried = new Set(
    [...hooks, ...servers]
      .flatMap((part) => [...filesOf(part).values()])
      .map((file) => ("copyOf" in file ? file.copyOf : "")),
  );
  const isPartOfPlugin = (file: string): boolean =>
    (!spec.skills && PLUGIN_DECLARATION.test(file)) ||
    (servers.length > 0 && posix.basename(file) === ".mcp.json") ||
    carried.has(join(root, file));
  const files = stdout
    .split("\0")
    .filter((file) => file && (isPartOfSkill(file) || isPartOfPlugin(file)))
    .sort();
  if (files.length === 0) return undefined;
  return warning(
    "UNCOMMITTED_SKIPPED",
    `Only commits are added, so changes to these are left out: ${nameSome(files)}`,
    {
      path: fetchUrl,
      hint: "Commit them, then run `kitbag update`.",
    },
  );
}
