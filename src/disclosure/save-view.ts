import { existsSync, readFileSync } from "node:fs";
import { unlessBroken } from "../base/errors.js";
import { ancestors, isInside } from "../base/paths.js";
import { stampAt } from "../base/stamp.js";
import { blockOf, sealBlocks } from "../library/index-file.js";
import type { LazyLibrary } from "../library/lazy-library.js";
import { scopedId } from "../library/precedence.js";
import { type View, viewFile } from "./view.js";

type Terms = Pick<View, "consent" | "moved">;

function viewOf({ outline, parts }: LazyLibrary, { consent, moved }: Terms): View {
  return {
    parts: parts.map(({ pack, source }) => ({ pack: pack.name, source })),
    exceptions: outline.skills
      .filter((skill) => !skill.trusted || skill.qualifiedId !== scopedId(skill))
      .map(({ id, qualifiedId, trusted }) => ({ id, qualifiedId, trusted })),
    consent,
    moved,
    operatorFolders: outline.scans
      .filter(({ source }) => source.layer === "operator")
      .map(({ source }) => [source.folder, stampAt(source.folder)]),
  };
}

/** Saves it for the highest folder of the project that sees the same library. Hooks take the nearest view above them. */
export async function saveView(lazy: LazyLibrary, terms: Terms): Promise<void> {
  const { workspace, scans } = lazy.outline;
  const sources = scans.filter(({ source }) => source.layer === "repository" && !source.catalog);
  const held = sources.map(({ source }) => source.folder).filter((folder) => existsSync(folder));
  const folders = ancestors(workspace.cwd, workspace.project.root);
  const own = folders.find((folder) => held.some((source) => isInside(folder, source))) ?? workspace.project.root;
  const passed = folders.slice(0, folders.indexOf(own)).map((folder) => viewFile(workspace, folder).path);

  const { path, key } = viewFile(workspace, own);
  const masks = lazy.parts.flatMap(({ live, winners }) => [live, winners].map(blockOf));
  const bytes = sealBlocks(key, viewOf(lazy, terms), masks);
  if (unlessBroken(() => readFileSync(path).equals(bytes)) && !passed.some((view) => existsSync(view))) return;
  const { removeCacheFile, writeCacheFile } = await import("../base/cache-write.js");
  writeCacheFile(path, bytes);
  for (const view of passed) removeCacheFile(view);
}
