import { sha256 } from "../base/hash.js";
import { portableRelative, realLocation } from "../base/paths.js";
import { oneLine, printableLine } from "../base/text.js";
import type { Workspace } from "../config/workspace.js";
import { scriptsOf } from "../skill/skill.js";
import { ejectedFrom } from "./library-skill.js";
import type { Scan, ScannedSkill } from "./scan.js";
import { commandsOf } from "./skill-commands.js";
import type { TrustRequest } from "./trust-request.js";
import type { TrustRecord } from "./trust-store.js";

export type Request = Omit<TrustRequest, "accepted">;

/** What the operator has said about the repository, applied to each thing that it asks for. */
export interface TrustJudge {
  trusted: boolean;
  /** Whether an earlier yes has stopped counting, as the repository is not the one that it was given to. */
  lapsed?: boolean;
  judge(request: Request): TrustRequest;
}

export const WHY_LAPSED =
  "your earlier answers were for another .git at this path, and this one does not share its remote";

export const keyOf = ({ kind, name }: Request): string => `${kind}:${name}`;
export const fingerprintOf = (facts: unknown): string => sha256(JSON.stringify(facts)).slice(0, 32);

/** What the operator has answered. `everything` is for a run that was told to trust the repository. */
export type Answers = TrustRecord | "everything";

export function judgeBy(answers: Answers): TrustJudge {
  if (answers === "everything") return { trusted: true, judge: (request) => ({ ...request, accepted: true }) };
  const trusted = answers.trusted === true;
  return {
    trusted,
    lapsed: answers.lapsed,
    judge: (request) => ({
      ...request,
      accepted: request.fingerprint
        ? answers.accepted[keyOf(request)]?.includes(request.fingerprint) === true
        : trusted,
    }),
  };
}

/** `overridden` is the operator's or built-in skill that this one would take the id from. */
export function skillRequests(skill: ScannedSkill, overridden: ScannedSkill | undefined): Request[] {
  const name = skill.id;
  const requests: Request[] = [{ kind: "skill", name, summary: oneLine(skill.header.description) }];
  const scripts = scriptsOf(skill.resources);
  const commands = commandsOf(skill);
  if (scripts.length + commands.length > 0) {
    const summary = printableLine([...scripts.map(({ path }) => path), ...commands].join(", "));
    const fingerprint = fingerprintOf([scripts.map(({ path, hash }) => [path, hash]), commands]);
    requests.push({ kind: "scripts", name, summary, fingerprint });
  }
  if (overridden) {
    // Ejecting a built-in must not undo the answer that was given about it.
    const layer = ejectedFrom(overridden) ? "builtin" : overridden.source.layer;
    const summary = `takes the place of the ${layer} skill at ${overridden.entry.path}`;
    requests.push({ kind: "override", name, summary, fingerprint: layer });
  }
  return requests;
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
