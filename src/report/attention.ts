import { type Diagnostic, errorDiagnostic, info, warning } from "../base/diagnostics.js";
import { groupBy } from "../base/records.js";
import { byteSize, count, nameSome } from "../base/text.js";
import { type Facts, neverUsed, type SectionId } from "./facts.js";
import { type HostCost, isOverBudget, isOverLimit } from "./host-costs.js";
import type { View } from "./skill-row.js";

export interface Concern {
  diagnostic: Diagnostic;
  /** Where the page says more. */
  section: SectionId;
  view?: View;
}

const SEVERITIES = ["error", "warning", "info"];

/** Unless it is named, `doctor` does not measure a host that is only installed. */
function shrinkHint(costs: Pick<HostCost, "host">[]): { hint: string } {
  return {
    hint: `\`kitbag doctor ${costs.map(({ host }) => `--host ${host.id}`).join(" ")}\` says how to list fewer.`,
  };
}

/** One for each kind of fault, in the first section that has it. */
function unread({ gaps }: Facts): Concern[] {
  const faults = (Object.keys(gaps) as SectionId[]).flatMap((section) =>
    gaps[section].filter(({ severity }) => severity === "error").map((fault) => ({ section, fault })),
  );
  return [...groupBy(faults, ({ fault }) => fault.code).values()].map(([{ section, fault }]) => ({
    section,
    diagnostic: { ...fault, message: `This report is incomplete: ${fault.message}` },
  }));
}

function ofAudit({ audit }: Facts): Concern[] {
  const grave = audit?.findings.filter(({ severity }) => severity !== "low") ?? [];
  if (grave.length === 0) return [];
  const levels = [...groupBy(grave, ({ severity }) => severity)].map(([level, { length }]) =>
    count(length, `${level} finding`),
  );
  const rules = nameSome([...new Set(grave.map(({ rule }) => rule))], 3);
  const make = grave[0]?.severity === "high" ? errorDiagnostic : warning;
  const hint = `Read them before an agent does: ${rules}. \`kitbag audit\` lists them too.`;
  return [{ section: "audit", diagnostic: make("AUDIT_FINDINGS", `The audit has ${levels.join(" and ")}`, { hint }) }];
}

function ofCost({ hosts = [] }: Facts): Concern[] {
  const diagnostics = hosts.filter(isOverLimit).map(({ host, skills }) => {
    const message = `${host.name} has no room for all its ${count(skills, "skill")}, so it ${host.skills.listing.limit?.effect}`;
    return errorDiagnostic("LISTING_OVER_LIMIT", message, shrinkHint([{ host }]));
  });
  const over = hosts.filter((cost) => isOverBudget(cost) && !isOverLimit(cost));
  if (over[0]) {
    const each = over.map(({ host, bytes }) => `${host.name} ${byteSize(bytes)}`).join(", ");
    const message = `Every turn costs more than the budget of ${byteSize(over[0].budgetBytes)}: ${each}`;
    diagnostics.push(warning("LISTING_OVER_BUDGET", message, shrinkHint(over)));
  }
  return diagnostics.map((diagnostic) => ({ section: "cost", diagnostic }));
}

function ofLibrary({ library }: Facts): Concern[] {
  if (!library) return [];
  const concerns: Concern[] = [];
  const add = (diagnostic: Diagnostic, view?: View): number => concerns.push({ section: "library", diagnostic, view });
  const said = (code: string): Diagnostic[] =>
    library.diagnostics.filter((one) => one.code === code && one.severity !== "info");

  const untrusted = library.all.filter(({ trusted }) => !trusted).length;
  const [waiting] = said("REPOSITORY_UNTRUSTED");
  if (waiting) add(waiting, untrusted > 0 ? "untrusted" : undefined);
  else if (untrusted > 0) {
    const message = `This repository is not trusted, and brings ${count(untrusted, "skill")}`;
    add(warning("REPOSITORY_UNTRUSTED", message, { hint: "Review it with `kitbag trust`." }), "untrusted");
  }
  for (const unfetched of said("PACKAGE_NOT_FETCHED")) add(unfetched);

  const refused = library.scans.flatMap((scan) => scan.refused.map(({ id }) => id));
  if (refused.length > 0) {
    const message = `${count(refused.length, "skill")} could not be read: ${nameSome(refused, 3)}`;
    add(warning("SKILLS_UNREAD", message, { hint: "`kitbag list` says why." }));
  }
  const shadowed = said("SKILL_SHADOWED").length;
  if (shadowed > 0) {
    const losers = library.all.filter(({ disabled }) => !disabled).length - library.skills.length;
    const but = losers > shadowed ? ", not counting copies and built-ins" : "";
    const message = `${count(shadowed, "skill")} ${shadowed === 1 ? "is" : "are"} shadowed by another of the same id${but}`;
    add(warning("SKILL_SHADOWED", message, { hint: "`kitbag doctor` says how to keep both." }), "shadowed");
  }
  return concerns;
}

function ofAlike({ alike = [] }: Facts): Concern[] {
  if (alike.length === 0) return [];
  const message = `${count(alike.flat().length, "skill")} have descriptions that are easily confused`;
  const hint = "Say in each what only that skill is for, or merge them.";
  return [{ section: "alike", diagnostic: warning("DESCRIPTIONS_ALIKE", message, { hint }) }];
}

function ofUse(facts: Facts): Concern[] {
  const unused = neverUsed(facts).length;
  if (unused === 0) return [];
  const hint = "Turn off what you do not need with `kitbag disable <id>`.";
  const diagnostic = info("SKILLS_UNUSED", `The journal has no load of ${count(unused, "skill")}`, { hint });
  return [{ section: "library", view: "unused", diagnostic }];
}

/** The gravest first. */
export function attentionOf(facts: Facts): Concern[] {
  const gravity = ({ diagnostic }: Concern): number => SEVERITIES.indexOf(diagnostic.severity);
  return [unread, ofAudit, ofCost, ofLibrary, ofAlike, ofUse]
    .flatMap((find) => find(facts))
    .sort((a, b) => gravity(a) - gravity(b));
}
