import { warning } from "../base/diagnostics.js";
import { nameSome } from "../base/text.js";
import type { ResolvedLibrary } from "./resolve.js";
import { allDiagnostics } from "./scan.js";
import { skillsElsewhere } from "./skills-elsewhere.js";
import { recordTrust, summaryKey } from "./trust.js";
import { isHomeMade } from "./trust-identity.js";
import type { ConfirmTrust, TrustRequest } from "./trust-request.js";
import { keyOf, WHY_LAPSED } from "./trust-rules.js";
import { readTrustRecord, type TrustRecord } from "./trust-store.js";

function withHistory({ accepted }: TrustRecord, request: TrustRequest): TrustRequest {
  if (request.accepted || !accepted[keyOf(request)]?.length) return request;
  const [previous] = accepted[summaryKey(request)] ?? [];
  return { ...request, changed: true, ...(previous && { previous }) };
}

/** All that trusting the repository would accept. */
export function everyRequest({ workspace, trust, requests, repositoryTrusted }: ResolvedLibrary): TrustRequest[] {
  const record = readTrustRecord(workspace);
  const asked = requests.map((request) => withHistory(record, request));
  if (repositoryTrusted) return asked;
  const itself: TrustRequest = { kind: "repository", name: ".", summary: WHY_LAPSED, accepted: false };
  const all = [...(trust.lapsed ? [itself] : []), ...asked, ...skillsElsewhere(workspace)];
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

/**
 * A repository with nothing of its own has nothing to distrust, unless the operator has said otherwise. Where only what
 * `library` does not hold stands in the way, it gains a warning that says so.
 */
export async function trustIfEmpty(library: ResolvedLibrary): Promise<void> {
  const { workspace, requests, scans } = library;
  const hasUnreadParts = scans.some((scan) => scan.source.layer === "repository" && allDiagnostics(scan).length > 0);
  if (requests.length > 0 || hasUnreadParts || readTrustRecord(workspace).trusted !== undefined) return;
  const excused = isHomeMade(workspace.project) ? ["instructions", "settings"] : [];
  const held = skillsElsewhere(workspace).filter(({ kind }) => !excused.includes(kind));
  if (held.length === 0) return recordTrust(workspace, [], { repository: true });
  const message = `This repository is not trusted: it has its own ${nameSome(held.map(({ name }) => name))}`;
  library.diagnostics.push(warning("REPOSITORY_UNTRUSTED", message, { hint: "Review it with `kitbag trust`." }));
}
