import { sha256 } from "../base/hash.js";
import { portableRelative, realLocation } from "../base/paths.js";
import { oneLine } from "../base/text.js";
import type { CatalogPlace } from "../catalog/locate.js";
import type { Workspace } from "../config/workspace.js";
import type { ProjectPackage } from "../packages/project-packages.js";
import { scriptsOf } from "../skill/skill.js";
import type { Scan, ScannedSkill } from "./scan.js";
import type { TrustRequest } from "./trust-request.js";
import { editTrustRecord, readTrustRecord, type TrustRecord } from "./trust-store.js";

export const TRUST_HINT = "Review it with `kitbag trust`, or pass --trust for one run.";

const VERSIONS_REMEMBERED = 32;

type Request = Omit<TrustRequest, "accepted">;

/** What the operator has said about the repository, applied to each thing that it asks for. */
export interface TrustJudge {
  trusted: boolean;
  judge(request: Request): TrustRequest;
}

const keyOf = ({ kind, name }: Request): string => `${kind}:${name}`;
export const fingerprintOf = (facts: unknown): string => sha256(JSON.stringify(facts)).slice(0, 32);

export function trustJudge(workspace: Workspace): TrustJudge {
  if (workspace.trustedForThisRun) return { trusted: true, judge: (request) => ({ ...request, accepted: true }) };
  const record = readTrustRecord(workspace);
  const trusted = record.trusted === true;
  return {
    trusted,
    judge: (request) => ({
      ...request,
      accepted: request.fingerprint ? record.accepted[keyOf(request)]?.includes(request.fingerprint) === true : trusted,
    }),
  };
}

/** `overridden` is the operator's or built-in skill that this one would take the id from. */
export function skillRequests(skill: ScannedSkill, overridden: ScannedSkill | undefined): Request[] {
  const name = skill.id;
  const requests: Request[] = [{ kind: "skill", name, summary: oneLine(skill.header.description) }];
  const scripts = scriptsOf(skill.resources);
  const commands = [...(skill.hooks ? [`hooks ${skill.hooks}`] : []), ...skill.inlineCommands];
  if (scripts.length + commands.length > 0) {
    const summary = oneLine([...scripts.map(({ path }) => path), ...commands].join(", "));
    const fingerprint = fingerprintOf([scripts.map(({ path, hash }) => [path, hash]), commands]);
    requests.push({ kind: "scripts", name, summary, fingerprint });
  }
  if (overridden) {
    const { layer } = overridden.source;
    const summary = `takes the place of the ${layer} skill at ${overridden.entry.path}`;
    requests.push({ kind: "override", name, summary, fingerprint: layer });
  }
  return requests;
}

export function packageRequest({ name, spec, pin }: ProjectPackage): Request {
  return {
    kind: "package",
    name,
    summary: `${spec.url} at ${pin?.commit ?? `the newest commit of ${spec.ref ?? "its default branch"}`}, with any hooks and MCP servers in it`,
    fingerprint: fingerprintOf([spec.url, spec.ref, spec.path, spec.skills, pin?.commit]),
  };
}

export function catalogRequests({ project }: Workspace, { owner, sources }: CatalogPlace): Request[] {
  return (owner === "repository" ? sources : []).map((source) => ({
    kind: "catalog",
    name: source.includes("://") ? source : portableRelative(project.repositoryRoot, source) || ".",
    summary: "it chooses what `prepare` delivers, and may read files outside the repository",
  }));
}

/** The links that a scan of the untrusted repository did not follow. */
export function linkRequests({ project }: Workspace, { source, diagnostics }: Scan): Request[] {
  const links = source.layer === "repository" ? diagnostics.filter(({ code }) => code === "LINK_OUTSIDE") : [];
  return links.map(({ path = source.folder }) => ({
    kind: "link",
    name: portableRelative(project.repositoryRoot, path),
    summary: `skills are read from ${realLocation(path)}`,
  }));
}

function withAccepted(record: TrustRecord, requests: Request[]): TrustRecord {
  const accepted = { ...record.accepted };
  for (const request of requests) {
    if (!request.fingerprint) continue;
    const others = (accepted[keyOf(request)] ?? []).filter((known) => known !== request.fingerprint);
    accepted[keyOf(request)] = [...others, request.fingerprint].slice(-VERSIONS_REMEMBERED);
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
