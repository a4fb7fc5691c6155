import { asWarning } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { publicArtifact, statusOf } from "./content.js";
import { findRecord, staleness } from "./find.js";
import { readRecords } from "./store.js";
import type { RenderedArtifactList, RenderedArtifactResult } from "./types.js";

/** One artifact, by id or path, checked against its file's content. It writes nothing. */
export async function showArtifact(reference: string, options: WorkspaceOptions = {}): Promise<RenderedArtifactResult> {
  const workspace = openWorkspace(options);
  const root = workspace.project.repositoryRoot;
  const record = findRecord(workspace, reference);
  const artifact = publicArtifact(root, record, await statusOf(root, record));
  const stale = staleness(workspace, artifact);
  return { artifact, diagnostics: [...workspace.diagnostics, ...(stale ? [stale] : [])] };
}

/** This worktree's artifacts. One whose file cannot be read counts as missing, with a warning. It writes nothing. */
export async function listArtifacts(options: WorkspaceOptions = {}): Promise<RenderedArtifactList> {
  const workspace = openWorkspace(options);
  const root = workspace.project.repositoryRoot;
  const result: RenderedArtifactList = { artifacts: [], diagnostics: [...workspace.diagnostics] };
  for (const record of readRecords(workspace)) {
    const status = await statusOf(root, record, { byStamp: true }).catch((error) => {
      result.diagnostics.push(asWarning(toDiagnostic(error)));
      return "missing" as const;
    });
    result.artifacts.push(publicArtifact(root, record, status));
  }
  return result;
}
