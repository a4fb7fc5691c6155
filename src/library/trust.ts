import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { portableRelative } from "../base/paths.js";
import type { CatalogPlace } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import type { ProjectPackage } from "../packages/project-packages.js";
import { type Answers, fingerprintOf, judgeBy, keyOf, type Request, type TrustJudge } from "./trust-rules.js";
import { editTrustRecord, readTrustRecord, type TrustRecord } from "./trust-store.js";

export const TRUST_HINT = "Review it with `kitbag trust`, or pass --trust for one run.";

const VERSIONS_REMEMBERED = 32;

/** `subject` is a package or a catalog's remote. */
export function heldBack(subject: string, { trusted }: TrustJudge): Diagnostic {
  const reason = trusted ? "you have not accepted this version of it" : "this repository is not trusted";
  return errorDiagnostic("HELD_BACK", `${subject} was held back, as ${reason}`, { hint: TRUST_HINT });
}

export function readAnswers(workspace: Workspace): Answers {
  return workspace.trustedForThisRun ? "everything" : readTrustRecord(workspace);
}

export function trustJudge(workspace: Workspace): TrustJudge {
  return judgeBy(readAnswers(workspace));
}

export function packageRequest({ name, spec, pin }: ProjectPackage): Request {
  // An alias can take the id of a built-in skill, so it needs a yes too.
  const aliases = Object.entries(spec.aliases ?? {})
    .map(([id, alias]) => `${id} as ${alias}`)
    .sort();
  const place = `${spec.url}${spec.path ? `, folder ${spec.path},` : ""}`;
  const version = pin?.commit ?? `the newest commit of ${spec.ref ?? "its default branch"}`;
  const taken = spec.skills ? `only the skills ${spec.skills.join(", ")}` : "with any hooks and MCP servers in it";
  return {
    kind: "package",
    name,
    summary: [`${place} at ${version}, ${taken}`, ...aliases].join("; "),
    fingerprint: fingerprintOf([spec.url, spec.ref, spec.path, spec.skills, pin?.commit, ...aliases]),
  };
}

export function catalogRequests({ project }: Workspace, { owner, sources }: CatalogPlace): Request[] {
  return (owner === "repository" ? sources : []).map((source) => ({
    kind: "catalog",
    name: source.includes("://") ? source : portableRelative(project.repositoryRoot, source) || ".",
    summary: "it chooses what `prepare` delivers, and may read files outside the repository",
  }));
}

export const summaryKey = (request: Request): string => `summary:${keyOf(request)}`;

function withAccepted(record: TrustRecord, requests: Request[]): TrustRecord {
  const accepted = { ...record.accepted };
  for (const request of requests) {
    if (!request.fingerprint) continue;
    const others = (accepted[keyOf(request)] ?? []).filter((known) => known !== request.fingerprint);
    accepted[keyOf(request)] = [...others, request.fingerprint].slice(-VERSIONS_REMEMBERED);
    // A fingerprint does not say which commit it stood for.
    if (request.kind === "package") accepted[summaryKey(request)] = [request.summary];
  }
  return { ...record, accepted };
}

/** Accepts these versions of these items and, with `repository`, the repository itself. */
export function recordTrust(workspace: Workspace, requests: Request[], { repository = false } = {}): Promise<void> {
  return editTrustRecord(workspace, (record) =>
    withAccepted({ ...record, trusted: repository || record.trusted }, requests),
  );
}

/** A yes to a package's newest commit is spent on the commit that this turned out to be. */
export function replaceTrust(workspace: Workspace, spent: Request, replacement: Request): Promise<void> {
  return editTrustRecord(workspace, (record) => {
    const kept = (record.accepted[keyOf(spent)] ?? []).filter((known) => known !== spent.fingerprint);
    return withAccepted({ ...record, accepted: { ...record.accepted, [keyOf(spent)]: kept } }, [replacement]);
  });
}
