import type { Diagnostic } from "../../base/diagnostics.js";
import { toDiagnostic } from "../../base/errors.js";
import { openWorkspace, type WorkspaceOptions } from "../../config/workspace.js";
import { refNotFound } from "../../packages/clone.js";
import { fetchEach } from "../../packages/fetch-each.js";
import { findCandidates } from "./candidates.js";
import type { OutdatedResult, PackageStanding } from "./types.js";

/**
 * Asks each package's and remote catalog's server for the commit of its ref. Fetches and writes nothing. One that
 * cannot be asked is an error diagnostic.
 */
export async function outdatedPackages(options: WorkspaceOptions & { global?: boolean } = {}): Promise<OutdatedResult> {
  const workspace = openWorkspace(options);
  const found = await findCandidates({ ...options, name: undefined }, { fetch: false });
  const rows = [...found.packages, ...found.remotes].map((candidate) => {
    const standing: PackageStanding = { name: candidate.name, global: candidate.global, status: "unknown" };
    return { candidate, standing };
  });

  const outcomes = await fetchEach(workspace, rows, async (fetcher, { candidate, standing }): Promise<Diagnostic[]> => {
    const updatable = await candidate.open();
    if (Array.isArray(updatable)) return updatable;
    const { url, ref, commit, isPinned } = updatable;
    Object.assign(standing, { url, ref, commit });
    const newest = isPinned ? commit : await updatable.newest(fetcher);
    if (!newest) throw refNotFound(url, ref);
    standing.newest = newest;
    standing.status = isPinned ? "pinned" : (await updatable.has(newest)) ? "current" : "outdated";
    return [];
  });
  const failures = outcomes.flatMap((outcome) => {
    if (outcome.status === "fulfilled") return outcome.value;
    const failure = toDiagnostic(outcome.reason);
    if (failure.code === "FETCH_FAILED") outcome.item.standing.status = "unreachable";
    return [failure];
  });
  // A catalog that cannot be read may have remotes that went unasked.
  const faults = found.faults.map((fault): Diagnostic => ({ ...fault, severity: "error" }));
  return {
    packages: rows.map(({ standing }) => standing),
    diagnostics: [...workspace.diagnostics, ...found.diagnostics, ...faults, ...failures],
  };
}
