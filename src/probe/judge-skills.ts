import type { Diagnostic, Severity } from "../base/diagnostics.js";
import { groupBy } from "../base/records.js";
import { compareText, count, nameSome } from "../base/text.js";
import type { ListedSkill } from "../hosts/probe-support.js";
import type { ExpectedSkill } from "./expected-skills.js";
import { couldNotTell, type Evidence, type Findings } from "./findings.js";
import { arrivalOf, comparable, unescaped } from "./request.js";
import type { ProbedSkill, ProbeReport } from "./types.js";

type Status = ProbedSkill["status"];

interface Explanation {
  severity: Severity;
  cause: string;
  hint: string;
}

const FAULTS: Partial<Record<Status, { code: string; says: string }>> = {
  absent: { code: "PROBE_SKILL_ABSENT", says: "did not reach the model" },
  "name-only": { code: "PROBE_SKILL_NAME_ONLY", says: "reached the model without a description" },
  cut: { code: "PROBE_SKILL_CUT", says: "reached the model with the description cut short" },
  replaced: { code: "PROBE_SKILL_REPLACED", says: "reached the model with another description" },
  duplicated: { code: "PROBE_SKILL_DUPLICATED", says: "reached the model more than once" },
  exposed: { code: "PROBE_SKILL_EXPOSED", says: "reached the model, though hidden" },
};

function matchOf({ description }: ExpectedSkill, entry: ListedSkill): Status {
  const [wanted, sent] = [comparable(description), comparable(entry.description)];
  const start = sent.replace(/(…|\.\.\.)$/, "");
  if (start === "") return wanted === "" ? "whole" : "name-only";
  // A host may add to it, as Claude Code does `when_to_use`.
  if (sent.startsWith(wanted)) return "whole";
  return wanted.startsWith(start) ? "cut" : "replaced";
}

function statusOf(skill: ExpectedSkill, namesakes: ExpectedSkill[], entries: ListedSkill[]): Status {
  const matches = entries.map((entry) => matchOf(skill, entry));
  const best = (["whole", "cut", "name-only", "replaced"] as const).find((status) => matches.includes(status));
  if (skill.obstacle === "gone") return "absent";
  if (skill.hidden) {
    const isAnothers = (entry: ListedSkill): boolean =>
      namesakes.some((other) => !other.hidden && matchOf(other, entry) !== "replaced");
    return entries.some((entry, at) => matches[at] !== "replaced" && !isAnothers(entry)) ? "exposed" : "hidden";
  }
  return best === "whole" && entries.length > 1 ? "duplicated" : (best ?? (skill.postponed ? "hidden" : "absent"));
}

function whyAbsent({ host, probe, prepared }: Evidence, skill: ExpectedSkill): Omit<Explanation, "severity"> {
  const { command, stepsLeft } = prepared[skill.scope];
  if (skill.obstacle === "gone") return { cause: "The delivered copy is gone", hint: `Run ${command}.` };
  if (skill.obstacle === "unreadable")
    return { cause: "SKILL.md cannot be read", hint: "`kitbag validate` says what is wrong with it." };
  if (skill.obstacle === "out-of-reach")
    return { cause: `${host.name} reads that folder only where it starts`, hint: "Start it in the project's root." };
  const [step] = stepsLeft("skills");
  if (step) return { cause: step.message, hint: step.hint };
  if (skill.description === "") return { cause: `${host.name} wants a description`, hint: "Add one to SKILL.md." };
  if (skill.hasByteOrderMark)
    return { cause: "SKILL.md starts with a byte-order mark", hint: "Save it as UTF-8 without one." };
  return {
    cause: `${host.name} may refuse its front matter${probe.overBudget ? ", have no room for it," : ""} or have it turned off`,
    hint: `Run \`kitbag validate --strict\` on it, and look for its name in ${host.name}'s settings.`,
  };
}

function explain(evidence: Evidence, skill: ExpectedSkill, status: Status, entries: ListedSkill[]): Explanation {
  const { host, probe, prepared } = evidence;
  const severity = skill.prepared || skill.scope === "project" ? "error" : "warning";
  const clash = "Rename or remove one; `kitbag list` names both.";
  switch (status) {
    case "absent":
      return { severity, ...whyAbsent(evidence, skill) };
    case "replaced":
      return { severity, cause: `${host.name} has another skill of that name`, hint: clash };
    case "duplicated":
      return { severity: "warning", cause: `${host.name} lists every skill of one name`, hint: clash };
    case "exposed":
      return {
        severity,
        cause: `${host.name} ignores disable-model-invocation`,
        hint: "Keep it in .kitbag/skills, or `kitbag stow` your own, and let `kitbag prepare` place it.",
      };
  }
  const beforeComment = comparable(skill.description.replace(/\s#.*/s, ""));
  if (entries.some(({ description }) => comparable(description) === beforeComment)) {
    const cause = `${host.name} takes what follows a # for a comment`;
    return { severity, cause, hint: "Put the description in quotes." };
  }
  const longest = host.skills.listing.longestDescription ?? Number.POSITIVE_INFINITY;
  // Less a few characters for the ellipsis.
  if (skill.description.length > longest && entries.some(({ description }) => description.length > longest - 8)) {
    const cause = `${host.name} keeps ${count(longest, "character")} of each`;
    return { severity: "warning", cause, hint: "Shorten it, or say first when the skill applies." };
  }
  const [step] = prepared.project.stepsLeft("skills");
  const fallback = {
    cause: `${host.name} shortened its listing`,
    hint: "List fewer, with `listing.onDemand` or `kitbag stow`.",
  };
  return { severity: "error", ...(step ? { cause: step.message, hint: step.hint } : (probe.overBudget ?? fallback)) };
}

/** One diagnostic for all the skills that have one fault for one reason. */
function summarise(faults: (Explanation & { id: string; code: string; says: string })[]): Diagnostic[] {
  return [...groupBy(faults, ({ code, severity, cause, hint }) => code + severity + cause + hint).values()].map(
    (group) => {
      const [{ code, severity, says, cause, hint }] = group;
      const message = `${count(group.length, "skill")} ${says}: ${nameSome(group.map(({ id }) => id))}. ${cause}`;
      return { code, severity, message, hint };
    },
  );
}

/** Some tools write a listing in a host's own form into AGENTS.md, which says nothing of what the host has loaded. */
function hostsListing({ probe, turns: [first] }: Evidence, passedOn: string[]): ListedSkill[] | undefined {
  const sent = comparable(first.texts.join("\n"));
  const texts = passedOn.filter((text) => arrivalOf(text, sent).status === "whole");
  const keyOf = ({ name, description }: ListedSkill): string => comparable(`${name}:${description}`);
  const quoted = groupBy(probe.listing({ texts, tools: [] }) ?? [], keyOf);
  const own = (probe.listing(first) ?? []).filter((entry) => !quoted.get(keyOf(entry))?.pop());
  return own.length > 0 ? own : undefined;
}

/** `passedOn` are the texts of others that the host may have put in its request. */
export function judgeSkills(
  evidence: Evidence,
  expected: ExpectedSkill[],
  passedOn: string[],
): Findings<ProbedSkill> & { others: ProbeReport["otherSkills"] } {
  const { host, prepared } = evidence;
  const listing = hostsListing(evidence, passedOn);
  // With no listing at all, only missing trust tells an empty one from one in a form that is not known.
  const isKnown = listing !== undefined || prepared.project.stepsLeft("skills").length > 0;
  const listed = groupBy(listing ?? [], ({ name }) => unescaped(name));
  const byName = groupBy(expected, ({ name }) => name);

  const judged = [...byName].map(([id, namesakes]) => {
    const entries = listed.get(id) ?? [];
    const all = namesakes.map((skill) => {
      const isPlain =
        isKnown || skill.obstacle || (skill.hidden && !evidence.sent.includes(comparable(skill.description)));
      return { id, skill, entries, status: isPlain ? statusOf(skill, namesakes, entries) : "unknown" };
    });
    // Of one name, only what was prepared must win.
    const contenders = all.some(({ skill }) => skill.prepared) ? all.filter(({ skill }) => skill.prepared) : all;
    const chosen =
      all.find(({ status }) => status === "exposed") ?? contenders.find(({ status }) => status !== "replaced");
    return chosen ?? (contenders[0] as (typeof all)[number]);
  });
  judged.sort((a, b) => compareText(a.id, b.id));

  const faults = judged.flatMap(({ id, skill, status, entries }) => {
    const fault = FAULTS[status];
    return fault ? [{ id, ...fault, ...explain(evidence, skill, status, entries) }] : [];
  });
  const unknown = couldNotTell(
    `${host.name} sent no list of skills in a form that kitbag knows`,
    "Check that its settings leave skills on. If they do, update kitbag.",
  );
  const bytesOf = (entries: ListedSkill[]): number => entries.reduce((sum, { bytes }) => sum + bytes, 0);
  return {
    items: judged.map(({ id, skill: { scope, prepared, path }, status, entries }) => ({
      id,
      status,
      bytes: bytesOf(entries),
      scope,
      prepared,
      path,
    })),
    others: [...listed].flatMap(([id, entries]) => (byName.has(id) ? [] : [{ id, bytes: bytesOf(entries) }])),
    diagnostics: [...summarise(faults), ...(judged.some(({ status }) => status === "unknown") ? [unknown] : [])],
  };
}
