import { basename } from "node:path";
import { readBytes, unlessMissing } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { nameSome } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { filesChangedSince, treeFingerprint } from "../../evidence/fingerprint.js";
import { hashOfSettings, latestRender } from "./store.js";
import type { RenderReport, Screenshot } from "./types.js";

/** The latest render, judged against the present tree. */
export interface RenderEvidence {
  passed: boolean;
  /** `damaged` means that an image is gone, or is not the one that was captured. */
  status: RenderReport["status"] | "missing" | "stale" | "damaged";
  reason: string;
  hint?: string;
  /** Absent only for `missing`. */
  report?: RenderReport;
}

const isIntact = ({ path, hash }: Screenshot): boolean => unlessMissing(() => sha256(readBytes(path))) === hash;

/**
 * Judges the latest render against the present tree and settings. It starts no server or browser, so it needs no
 * trust. A caller that has the tree's `fingerprint` saves a second reading.
 */
export async function renderEvidence(
  workspace: Workspace,
  options: { fingerprint?: string } = {},
): Promise<RenderEvidence> {
  const refusal = { passed: false, hint: "Run `kitbag frontend render`." };
  const latest = latestRender(workspace);
  if (!latest) return { ...refusal, status: "missing", reason: "The frontend has not been rendered in this worktree" };

  const { report, settingsHash } = latest;
  const { status, reason, hint } = report;
  const asStored = { passed: status === "passed", status, reason, hint, report };
  if (status === "tree-changed") return asStored;
  if (report.fingerprint !== (options.fingerprint ?? (await treeFingerprint(workspace)))) {
    const files = await filesChangedSince(workspace, report.fingerprint);
    const named = files?.length ? `: ${nameSome(files)}` : "";
    return { ...refusal, status: "stale", reason: `The tree has changed since the render${named}`, report };
  }
  if (settingsHash !== hashOfSettings(workspace)) {
    return { ...refusal, status: "stale", reason: "The frontend settings have changed since the render", report };
  }
  const lost = report.screenshots.filter((image) => !isIntact(image)).map(({ path }) => basename(path));
  if (lost.length === 0) return asStored;
  return { ...refusal, status: "damaged", reason: `Screenshots are missing or altered: ${nameSome(lost)}`, report };
}
