import { type Diagnostic, info, warning } from "../base/diagnostics.js";
import type { ArtifactKind } from "../catalog/catalog.js";
import { NOUNS } from "../catalog/kinds.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { recordTrust } from "../library/trust.js";
import type { TrustRequest } from "../library/trust-request.js";
import { readTrustRecord } from "../library/trust-store.js";

const REQUEST_KINDS: Partial<Record<ArtifactKind, TrustRequest["kind"]>> = {
  skills: "override",
  hooks: "hook",
  mcp: "server",
};

/** For a new skill; `library` is as it was before. */
export function namesakeWarnings({ skills }: ResolvedLibrary, id: string): Diagnostic[] {
  return skills
    .filter((skill) => skill.id === id)
    .map(({ qualifiedId, entry, source }) => {
      if (source.layer !== "builtin")
        return warning("SKILL_SHADOWED", `${qualifiedId} has the same id`, { path: entry.path });
      const message = `The new skill has the id of ${qualifiedId}, and takes its place where it is trusted`;
      return info("SKILL_SHADOWED", message, { hint: "To start from a built-in's text instead, use `kitbag eject`." });
    });
}

/** In a trusted repository, what the operator has just made needs no second yes. Nothing else is accepted with it. */
export async function acceptNew(
  before: ResolvedLibrary,
  after: ResolvedLibrary,
  kind: ArtifactKind,
  id: string,
): Promise<Diagnostic[]> {
  if (!after.repositoryTrusted) {
    const message = `No host gets the ${NOUNS[kind]} while this repository is not trusted`;
    return [warning("REPOSITORY_UNTRUSTED", message, { hint: "Run `kitbag trust`." })];
  }
  const isForIt = (request: TrustRequest): boolean => request.kind === REQUEST_KINDS[kind] && request.name === id;
  const earlier = before.requests.filter(isForIt).map(({ fingerprint }) => fingerprint);
  const requests = after.requests.filter((request) => isForIt(request) && !earlier.includes(request.fingerprint));
  // --trust is for one run, and leaves no record.
  if (requests.length > 0 && readTrustRecord(after.workspace).trusted) await recordTrust(after.workspace, requests);
  return [];
}
