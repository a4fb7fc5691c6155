import type { Diagnostic } from "../base/diagnostics.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../config/workspace.js";
import { askForTrust, awaitsTrust, everyRequest } from "./ask-trust.js";
import { type ResolvedLibrary, resolveLibrary } from "./resolve.js";
import { allDiagnostics } from "./scan.js";
import type { ConfirmTrust, TrustRequest } from "./trust-request.js";
import { editTrustRecord, renewIdentity } from "./trust-store.js";

export interface TrustResult {
  repository: string;
  /** Whether the repository and all that it now asks for are accepted. */
  trusted: boolean;
  requests: TrustRequest[];
  diagnostics: Diagnostic[];
}

/** What a job on a higher floor wants accepted in the same question. */
export type MoreRequests = (workspace: Workspace) => Pick<TrustResult, "requests" | "diagnostics">;

/** As it is on record, whatever `KITBAG_TRUST` says for this run, and with its own catalog, whatever `AIR_CONFIG` does. */
async function recordedLibrary(options: WorkspaceOptions, more?: MoreRequests): Promise<ResolvedLibrary> {
  const workspace = { ...openWorkspace(options), trustedForThisRun: false, namedCatalog: {} };
  const { requests = [], diagnostics = [] } = more?.(workspace) ?? {};
  const library = await resolveLibrary({ ...workspace, diagnostics: [...workspace.diagnostics, ...diagnostics] });
  return { ...library, requests: [...library.requests, ...requests] };
}

/** Has `confirm` accept what the repository asks for, unless all is accepted already, and records that outside it. */
export async function trustRepository(
  options: WorkspaceOptions & { confirm: ConfirmTrust },
  more?: MoreRequests,
): Promise<TrustResult> {
  let library = await recordedLibrary(options, more);
  const ask = async (): Promise<void> => {
    if (await askForTrust(library, options.confirm)) library = await recordedLibrary(options, more);
  };
  await (library.repositoryTrusted ? renewIdentity(library.workspace) : ask());
  // Also right after the first yes: links are followed from then on, and can bring scripts that nobody has seen.
  if (library.repositoryTrusted && awaitsTrust(library)) await ask();

  const { workspace, scans, catalogs } = library;
  const faults = scans.filter(({ source }) => source.layer === "repository").flatMap(allDiagnostics);
  // Part of it may be unread, and what is unread was not accepted.
  if (catalogs.project) faults.push(...catalogs.project.diagnostics, ...catalogs.project.catalog.diagnostics);
  return {
    repository: workspace.project.repositoryRoot,
    trusted: library.repositoryTrusted && !awaitsTrust(library),
    requests: everyRequest(library),
    diagnostics: [...workspace.diagnostics, ...faults],
  };
}

/** Forgets every answer about the repository, reading nothing in it. Copies that were delivered stay until `clean`. */
export async function revokeTrust(options: WorkspaceOptions = {}): Promise<TrustResult> {
  const workspace = openWorkspace({ ...options, global: true });
  await editTrustRecord(workspace, () => ({ trusted: false, accepted: {} }));
  return {
    repository: workspace.project.repositoryRoot,
    trusted: false,
    requests: [],
    diagnostics: workspace.diagnostics,
  };
}
