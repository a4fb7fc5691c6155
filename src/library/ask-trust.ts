import type { ResolvedLibrary } from "./resolve.js";
import { allDiagnostics } from "./scan.js";
import { skillsElsewhere } from "./skills-elsewhere.js";
import { recordTrust } from "./trust.js";
import type { ConfirmTrust, TrustRequest } from "./trust-request.js";
import { readTrustRecord } from "./trust-store.js";

/** All that trusting the repository would accept. */
export function everyRequest({ workspace, requests, repositoryTrusted }: ResolvedLibrary): TrustRequest[] {
  if (repositoryTrusted) return requests;
  const all = [...requests, ...skillsElsewhere(workspace)];
  const isRepeat = ({ kind, name }: TrustRequest, index: number): boolean =>
    kind === "catalog" && all.findIndex((other) => other.kind === kind && other.name === name) < index;
  return all.filter((request, index) => !isRepeat(request, index));
}

/** Asks about the repository, and records a yes. */
export async function askForTrust(library: ResolvedLibrary, confirm: ConfirmTrust): Promise<boolean> {
  const accepted = await confirm(library.workspace.project.repositoryRoot, everyRequest(library));
  if (accepted) await recordTrust(library.workspace, library.requests, { repository: true });
  return accepted;
}

export function awaitsTrust({ requests }: ResolvedLibrary): boolean {
  return requests.some(({ accepted }) => !accepted);
}

/** A repository with nothing of its own has nothing to distrust, unless the operator has said otherwise. */
export async function trustIfEmpty(library: ResolvedLibrary): Promise<void> {
  const { workspace, requests, scans } = library;
  const hasUnreadParts = scans.some((scan) => scan.source.layer === "repository" && allDiagnostics(scan).length > 0);
  if (requests.length > 0 || hasUnreadParts || readTrustRecord(workspace).trusted !== undefined) return;
  if (skillsElsewhere(workspace).length === 0) await recordTrust(workspace, [], { repository: true });
}
