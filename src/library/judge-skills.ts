import { groupBy } from "../base/records.js";
import type { Candidate } from "./precedence.js";
import type { Scan } from "./scan.js";
import { skillRequests, type TrustJudge } from "./trust.js";
import type { TrustRequest } from "./trust-request.js";

/** Every skill in order of precedence, with what each asks for. One with anything unaccepted ranks last. */
export function judgeSkills(scans: Scan[], trust: TrustJudge): (Candidate & { requests: TrustRequest[] })[] {
  const skills = scans.flatMap((scan) => scan.skills);
  const protectedById = groupBy(
    skills.filter(({ source }) => source.layer === "operator" || source.layer === "builtin"),
    ({ id }) => id,
  );
  const judged = skills.map((skill) => {
    const [holder] = protectedById.get(skill.id) ?? [];
    const overridden = holder?.hash === skill.hash ? undefined : holder;
    const requests = skill.source.layer === "repository" ? skillRequests(skill, overridden).map(trust.judge) : [];
    return { skill, requests, trusted: requests.every(({ accepted }) => accepted) };
  });
  return judged.sort((a, b) => Number(b.trusted) - Number(a.trusted));
}
