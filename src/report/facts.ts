import type { AuditResult } from "../audit/types.js";
import { auditLibrary } from "../authoring/audit-run.js";
import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { groupBy } from "../base/records.js";
import type { Workspace, WorkspaceOptions } from "../config/workspace.js";
import { type Journal, readJournal } from "../disclosure/read-journal.js";
import { skillUse } from "../disclosure/skill-use.js";
import type { SkillUse } from "../disclosure/use-types.js";
import { type ResolvedLibrary, resolveLibrary } from "../library/resolve.js";
import { alikeGroups } from "../match/alike.js";
import type { WorkflowStats } from "../stats/types.js";
import { workflowStats } from "../stats/workflow-stats.js";
import { type HostCost, hostCosts } from "./host-costs.js";
import type { ReportCounts } from "./types.js";

export type SectionId = "library" | "cost" | "use" | "alike" | "audit" | "workflows";

/** All that the page tells. A part is absent if its source could not be read. */
export interface Facts {
  workspace: Workspace;
  now: Date;
  library?: ResolvedLibrary;
  hosts?: HostCost[];
  journal?: Journal;
  use?: SkillUse[];
  alike?: { id: string; description: string }[][];
  audit?: AuditResult;
  workflows?: WorkflowStats;
  /** What each section lacks, and why. */
  gaps: Record<SectionId, Diagnostic[]>;
}

const identityOf = ({ code, message, path, line }: Diagnostic): string => [code, message, path, line].join("\0");

/** Several sources may meet the same fault. */
export function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...groupBy(diagnostics, identityOf).values()].map(([first]) => first);
}

/** As in `validate`, a skill that is hidden from the model competes with none. */
function alikeIn({ skills }: ResolvedLibrary): Facts["alike"] {
  const offered = skills.filter(({ header }) => header.implicitActivation);
  return alikeGroups(offered.map(({ id, header }) => ({ id, description: header.description })));
}

/** `broken` is what could not be read of the workspace itself. */
export async function gatherFacts(
  workspace: Workspace,
  options: WorkspaceOptions,
  broken: Diagnostic[],
): Promise<Facts> {
  const gaps: Facts["gaps"] = { library: distinct(broken), cost: [], use: [], alike: [], audit: [], workflows: [] };
  const orGap = <T>(section: SectionId, reading: Promise<T>): Promise<T | undefined> =>
    reading.catch((error) => void gaps[section].push(toDiagnostic(error)));

  const library = await orGap("library", resolveLibrary(workspace));
  if (!library) gaps.alike = gaps.audit = gaps.library;
  const hosts = await orGap("cost", hostCosts(workspace));
  const journal = await orGap("use", readJournal(options));
  const use = journal && library && (await orGap("use", skillUse(journal.events, library)));
  const audit = library && (await orGap("audit", auditLibrary(library)));
  const workflows = await orGap("workflows", workflowStats({ ...options, all: true }));

  // What the library says of itself has a place of its own on the page.
  const told = new Set(library?.diagnostics.map(identityOf));
  const untold = (said: Diagnostic[] = []): Diagnostic[] => said.filter((one) => !told.has(identityOf(one)));
  gaps.use = gaps.use.concat(untold(journal?.diagnostics));
  gaps.audit = gaps.audit.concat(untold(audit?.diagnostics));
  gaps.workflows = gaps.workflows.concat(untold(workflows?.diagnostics));

  const alike = library && alikeIn(library);
  return { workspace, now: new Date(), library, hosts, journal, use, alike, audit, workflows, gaps };
}

export function countsOf(facts: Facts): ReportCounts {
  return {
    skills: facts.library?.all.length ?? null,
    hosts: facts.hosts?.length ?? null,
    loads: facts.journal?.events.length ?? null,
    alikeGroups: facts.alike?.length ?? null,
    findings: facts.audit?.findings.length ?? null,
    workflows: facts.workflows?.workflows.length ?? null,
  };
}

/** The skills that were chosen and never loaded. Nobody chose the built-ins, and an empty journal proves nothing. */
export function neverUsed({ journal, use = [] }: Facts): SkillUse[] {
  return journal?.events.length ? use.filter((skill) => skill.use === "unused" && skill.layer !== "builtin") : [];
}
