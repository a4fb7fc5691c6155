import type { Diagnostic } from "../base/diagnostics.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { resolveLibrary } from "./resolve.js";
import { allDiagnostics } from "./scan.js";
import { recordTrust } from "./trust.js";
import type { ConfirmTrust, TrustRequest } from "./trust-request.js";
import { editTrustRecord } from "./trust-store.js";

export interface TrustResult {
  repository: string;
  /** Whether the repository and all that it now asks for are accepted. */
  trusted: boolean;
  requests: TrustRequest[];
  diagnostics: Diagnostic[];
}

/** What is on record, whatever `KITBAG_TRUST` says for this run. */
async function trustState(options: WorkspaceOptions): Promise<TrustResult> {
  const workspace = { ...openWorkspace(options), trustedForThisRun: false };
  const { repositoryTrusted, requests, scans } = await resolveLibrary(workspace);
  return {
    repository: workspace.project.repositoryRoot,
    trusted: repositoryTrusted && requests.every(({ accepted }) => accepted),
    requests,
    diagnostics: [
      ...workspace.diagnostics,
      ...scans.filter(({ source }) => source.layer === "repository").flatMap(allDiagnostics),
    ],
  };
}

/** Has `confirm` accept what the repository asks for, unless all is accepted already, and records that outside it. */
export async function trustRepository(options: WorkspaceOptions & { confirm: ConfirmTrust }): Promise<TrustResult> {
  let state = await trustState(options);
  // Trusting lets links be followed, which can bring more to ask about.
  for (
    let round = 0;
    round < 2 && !state.trusted && (await options.confirm(state.repository, state.requests));
    round++
  ) {
    await recordTrust(openWorkspace(options), state.requests, { repository: true });
    state = await trustState(options);
  }
  return state;
}

/** Forgets every answer about the repository. Copies that were delivered stay until `clean`. */
export async function revokeTrust(options: WorkspaceOptions = {}): Promise<TrustResult> {
  await editTrustRecord(openWorkspace(options), () => ({ trusted: false, accepted: {} }));
  return trustState(options);
}
