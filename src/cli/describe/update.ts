import { shellWord, shortCommit } from "../../base/text.js";
import type { PackageUpdate, SkillChange, UpdateChanges } from "../../install/update/types.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";
import { describeFindings } from "./findings.js";
import { describeEntry, describeNaming, describeScripts, SOMEONE_ELSES } from "./package.js";
import { describePartChanges, detail, partsWarning } from "./parts.js";

type Update = Omit<PackageUpdate, "status">;

const REWRITTEN = "Its history was rewritten. This compares the commit in use with one that does not descend from it.";

const short = (commit = ""): string => shortCommit(commit);

function describeSkill({ name, global }: Update, skill: SkillChange): Line[] {
  const { id, change, reworded, description, earlierDescription } = skill;
  const command = (alias: string): string =>
    `after the update, kitbag alias ${shellWord(`@${name}/${id}`)} ${alias}${global ? " --global" : ""}`;
  return [
    describeEntry(`  ${(reworded ? "reworded" : change).padEnd(9)}`, id, description),
    ...(earlierDescription ? [paragraph(earlierDescription, { lead: "      was: " })] : []),
    ...(change === "added" ? describeNaming(skill, command) : []),
  ];
}

function describeSkillCode({ id, scripts, hooks, commands = [], allowedTools }: SkillChange): Line[] {
  const tools = (names: string[]): string => names.join(" ") || "none";
  const details = [
    ...describeScripts("new or changed script", scripts),
    ...(hooks ? [detail(`new or changed hooks: ${hooks}`)] : []),
    ...commands.map((command) => detail(`runs on loading: ${command}`)),
    ...(allowedTools ? [detail(`allowed-tools: ${tools(allowedTools.to)} (was ${tools(allowedTools.from)})`)] : []),
  ];
  return details.length > 0 ? [["  skill ", { colour: "bold", text: id }], ...details] : [];
}

/** The new findings, and what can run. They come last, so that no long list or diff can scroll them out of sight. */
export function describeCode(changes: UpdateChanges): Line[] {
  const lines = [...changes.skills.flatMap(describeSkillCode), ...describePartChanges(changes)];
  return [
    ...describeFindings(changes.findings),
    ...(lines.length > 0 ? ["", [{ colour: "bold" as const, text: "Changes to what can run:" }], ...lines] : []),
    "",
    ...(changes.skills.length > 0 ? [SOMEONE_ELSES] : []),
    ...partsWarning(changes),
  ];
}

export function describeDiff(diff: string): Line[] {
  return diff ? ["", ...diff.replace(/\n$/, "").split(/\r?\n/)] : ["", "No file that you take has changed."];
}

export function describeChanges(update: Update): Line[] {
  const { name, url, from, to, skills, rewritten, diff } = update;
  return [
    `Package ${name}, ${url}: ${short(from)} to ${short(to)}`,
    ...(rewritten ? [paragraph(REWRITTEN, { colour: "red" })] : []),
    ...skills.flatMap((skill) => describeSkill(update, skill)),
    ...(diff === undefined ? [] : describeDiff(diff)),
    ...describeCode(update),
  ];
}

export function describeUpdate({ name, global, status, from, to }: PackageUpdate): string {
  const outcome = {
    updated: `updated from ${short(from)} to ${short(to)}`,
    available: `can be updated from ${short(from)} to ${short(to)}`,
    current: `is up to date at ${short(from)}`,
    pinned: `is pinned to ${short(from)}`,
    declined: `stays at ${short(from)}`,
    failed: "was not updated",
  }[status];
  return `Package ${name}${global ? " (global)" : ""} ${outcome}`;
}
