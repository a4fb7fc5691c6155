import { join, relative, resolve } from "node:path";
import { type Diagnostic, warning } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { didYouMean } from "../base/nearest.js";
import { portableRelative, realLocation } from "../base/paths.js";
import { nameSome, shellWord } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { type ArtifactRecord, readRecords } from "./store.js";
import type { RenderedArtifact } from "./types.js";

const SHORTEST_PREFIX = 4;

function renderCommand({ cwd }: Workspace, path: string): string {
  return `\`kitbag artifact render ${shellWord(relative(cwd, path).replace(/^-/, "./-"))}\``;
}

/** By its id or the start of that; else the newest for a path. */
export function findRecord(workspace: Workspace, reference: string): ArtifactRecord {
  const records = readRecords(workspace);
  const typed = reference.trim().toLowerCase();
  const ids = records.map(({ id }) => id);
  const [byId, ...others] = records.filter(({ id }) => typed.length >= SHORTEST_PREFIX && id.startsWith(typed));
  if (byId && others.length > 0) {
    const rivals = nameSome([byId, ...others].map(({ id }) => id));
    throw new UserError("ARTIFACT_AMBIGUOUS", `${typed} could be any of ${rivals}`, { hint: "Give the whole id." });
  }
  if (byId) return byId;

  const file = resolve(workspace.cwd, reference);
  const paths = [file, realLocation(file)].map((path) => portableRelative(workspace.project.repositoryRoot, path));
  // `list` prints paths from the root, wherever it is run.
  const byPath = records.find(({ path }) => paths.includes(path)) ?? records.find(({ path }) => path === reference);
  if (byPath) return byPath;
  const hint = statIfExists(file)?.isFile()
    ? `Run ${renderCommand(workspace, file)} first.`
    : (didYouMean(reference, [...ids, ...records.map(({ path }) => path)]) ?? "See `kitbag artifact list`.");
  throw new UserError("ARTIFACT_UNKNOWN", `No artifact has the id or path "${reference}"`, { hint });
}

/** Undefined while the file has the artifact's content. */
export function staleness(workspace: Workspace, { id, path, status }: RenderedArtifact): Diagnostic | undefined {
  if (status === "current") return undefined;
  const file = join(workspace.project.repositoryRoot, path);
  const [code, happened, remedy] =
    status === "changed"
      ? ["ARTIFACT_CHANGED", "changed", "For its present content,"]
      : ["ARTIFACT_MISSING", "gone", "Restore it, or make it again and"];
  return warning(code, `The file has ${happened} since it was rendered as ${id}`, {
    path: file,
    hint: `${remedy} run ${renderCommand(workspace, file)}.`,
  });
}
