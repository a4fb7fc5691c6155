import { groupBy } from "../base/records.js";
import { isCopyOf } from "./library-skill.js";
import type { Candidate } from "./precedence.js";
import type { Scan, ScannedSkill } from "./scan.js";
import { PERSONAL_CATALOG } from "./source-labels.js";
import type { TrustRequest } from "./trust-request.js";
import { skillRequests, type TrustJudge } from "./trust-rules.js";

type Judged = Candidate & { requests: TrustRequest[] };

/**
 * Whether a repository must ask before it takes this skill's id. A catalog that is named for one run has no such say:
 * it would hold back skills that were accepted without it.
 */
function isProtected({ source }: ScannedSkill): boolean {
  if (source.catalog && source.label !== PERSONAL_CATALOG) return false;
  return source.layer === "operator" || source.layer === "builtin";
}

/** Where a catalog lists a skill that a folder holds too, the catalog's has the references, so it goes first. */
function listedFirst(judged: Judged[]): Judged[] {
  const identity = ({ skill, trusted }: Judged): string => [skill.id, skill.entry.file, trusted].join("\0");
  const listed = groupBy(
    judged.filter(({ skill }) => skill.source.catalog),
    identity,
  );
  if (listed.size === 0) return judged;
  return [...new Set(judged.flatMap((candidate) => [...(listed.get(identity(candidate)) ?? []), candidate]))];
}

/** Every skill in order of precedence, with what each asks for. One with anything unaccepted ranks last. */
export function judgeSkills(scans: Scan[], trust: TrustJudge): Judged[] {
  const skills = scans.flatMap((scan) => scan.skills);
  const protectedById = groupBy(skills.filter(isProtected), ({ id }) => id);
  const judged = skills.map((skill) => {
    const holder = protectedById.get(skill.id)?.find((other) => !isCopyOf(other, skill));
    // Onboarding a skill must not make a repository's equal one an override.
    const isSame = [holder?.hash, holder?.onboarding?.origin?.hash].includes(skill.hash);
    const overridden = isSame || holder?.entry.file === skill.entry.file ? undefined : holder;
    const requests = skill.source.layer === "repository" ? skillRequests(skill, overridden).map(trust.judge) : [];
    return { skill, requests, trusted: requests.every(({ accepted }) => accepted) };
  });
  return listedFirst(judged.sort((a, b) => Number(b.trusted) - Number(a.trusted)));
}
