import { hasErrors } from "../../base/diagnostics.js";
import { groupBy } from "../../base/records.js";
import { count, oneLine, shortCommit } from "../../base/text.js";
import { addPackage } from "../../install/add.js";
import { listPackages } from "../../install/list-packages.js";
import { removePackage } from "../../install/remove.js";
import type {
  PackageJobOptions,
  PackagePreview,
  PackageUpdate,
  PreviewSkill,
  UpdatePreview,
} from "../../install/types.js";
import { updatePackages } from "../../install/update.js";
import type { Handler, Invocation } from "../command.js";
import { confirm, notConfirmed, trustPrompt } from "../confirm.js";
import { describeDelivery, describeForecasts } from "../describe-delivery.js";
import { describeNotCarried, describePartChanges, describeParts, partsWarning } from "../describe-parts.js";
import { rulePrompt } from "../rule-prompt.js";
import { table } from "../table.js";
import type { Line } from "../terminal.js";

type JobFlags = { global?: boolean; prepare?: boolean };
type AddFlags = JobFlags & { name?: string; ref?: string; skill?: string[]; host?: string[]; all?: boolean };

const SOMEONE_ELSES = "These are someone else's instructions. An agent will follow them, and may run their scripts.";

const DATA_FILE = /\.(xsd|xml|json|csv|txt|md)$/i;

const short = (commit: string | undefined): string => shortCommit(commit ?? "");
const scriptLine = (text: string): Line => [{ colour: "yellow", text: `      ${oneLine(text)}` }];

function jobOptions(invocation: Invocation<JobFlags>): PackageJobOptions {
  const { workspace, flags } = invocation;
  return { ...workspace, global: flags.global, prepare: flags.prepare, confirmTrust: trustPrompt(invocation) };
}

/** Every file is named. Data files in one folder share a line, as dozens of schemas would bury the code. */
function describeScripts(label: string, scripts: string[]): Line[] {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  const groups = groupBy(scripts, (path) => (DATA_FILE.test(path) ? folderOf(path) : path));
  return [...groups].map(([folder, paths]) => {
    const names = paths.map((path) => path.slice(folder.length)).join(", ");
    return scriptLine(`${label}: ${paths.length === 1 ? paths[0] : `${folder}{${names}}`}`);
  });
}

function describeSkill({ id, description, scripts, hooks, clash }: PreviewSkill): Line[] {
  return [
    ["  ", { colour: "bold", text: id }, `: ${description}`],
    ...describeScripts("script", scripts),
    ...(hooks ? [scriptLine(`hooks: ${hooks}`)] : []),
    ...(clash
      ? [
          scriptLine(
            `clash: ${clash.qualifiedId} has this id, and ${clash.keepsId ? "keeps" : "loses"} it${clash.trusted ? "" : " until you trust it"}`,
          ),
        ]
      : []),
  ];
}

function describePackage(preview: PackagePreview): Line[] {
  const { name, url, ref, path, commit, global, hosts, skills } = preview;
  return [
    `Package  ${name}${global ? " (global)" : ""}`,
    `URL      ${url}${path ? `, folder ${oneLine(path)}` : ""}`,
    `Commit   ${commit}${ref ? ` (${ref})` : ""}`,
    ...(hosts.length > 0 ? [`Hosts    ${hosts.join(", ")}`] : []),
    ...(skills.length > 0 ? ["", `${count(skills.length, "skill")}:`, ...skills.flatMap(describeSkill)] : []),
    ...(skills.length > 0 ? describeForecasts(preview.costs, skills.length) : []),
    ...describeNotCarried(preview.notCarried),
    // Last, so that a long list of skills cannot scroll them out of sight.
    ...describeParts(preview),
    "",
    ...(skills.length > 0 ? [SOMEONE_ELSES] : []),
    ...partsWarning(preview),
  ];
}

function describeChanges(preview: UpdatePreview): Line[] {
  const { name, url, from, to, skills } = preview;
  return [
    `Package ${name}, ${url}: ${short(from)} to ${short(to)}`,
    ...skills.flatMap(({ id, change, description, scripts, hooks }): Line[] => [
      [`  ${change.padEnd(8)}`, { colour: "bold", text: id }, `: ${description}`],
      ...describeScripts("new or changed script", scripts),
      ...(hooks ? [scriptLine(`new or changed hooks: ${hooks}`)] : []),
    ]),
    ...describePartChanges(preview),
    ...(skills.length > 0 ? [SOMEONE_ELSES] : []),
    ...partsWarning(preview),
  ];
}

function describeUpdate({ name, global, status, from, to }: PackageUpdate): string {
  const outcome = {
    updated: `updated from ${short(from)} to ${short(to)}`,
    current: `is up to date at ${short(from)}`,
    pinned: `is pinned to ${short(from)}`,
    declined: `stays at ${short(from)}`,
    failed: "was not updated",
  }[status];
  return `Package ${name}${global ? " (global)" : ""} ${outcome}`;
}

export const add: Handler<AddFlags> = async (invocation) => {
  const { name, ref, all, skill: skills, host: hosts } = invocation.flags;
  const result = await addPackage(invocation.args[0] ?? "", {
    ...jobOptions(invocation),
    ...rulePrompt(invocation),
    name,
    ref,
    all,
    skills,
    hosts,
    confirm: (preview) => confirm(invocation, describePackage(preview), preview.diagnostics, `Add ${preview.name}?`),
  });
  if (!result.accepted) result.diagnostics.push(notConfirmed(invocation, "Nothing was added"));
  const added = `Added package ${result.package.name} at ${short(result.package.commit)}.`;
  const text = result.accepted ? ["", added, ...describeDelivery(result.delivery)] : [];
  return { json: result, text, failed: hasErrors(result.diagnostics) };
};

export const update: Handler<JobFlags> = async (invocation) => {
  const result = await updatePackages({
    ...jobOptions(invocation),
    name: invocation.args[0],
    confirm: (preview) => confirm(invocation, describeChanges(preview), preview.diagnostics, `Update ${preview.name}?`),
  });
  for (const { name, status } of result.packages) {
    if (status === "declined") result.diagnostics.push(notConfirmed(invocation, `${name} was not updated`));
  }
  const updates = result.packages.length > 0 ? result.packages.map(describeUpdate) : ["There are no packages."];
  return {
    json: result,
    text: [...updates, ...result.deliveries.flatMap(describeDelivery)],
    failed: hasErrors(result.diagnostics),
  };
};

export const remove: Handler<JobFlags & { force?: boolean }> = async (invocation) => {
  const result = await removePackage(invocation.args[0] ?? "", {
    ...jobOptions(invocation),
    force: invocation.flags.force,
  });
  const removed = `Removed package ${result.name}${result.global ? " (global)" : ""}.`;
  return { json: result, text: [removed, ...describeDelivery(result.delivery)], failed: hasErrors(result.diagnostics) };
};

export const packages: Handler<{ global?: boolean }> = async ({ workspace, flags }) => {
  const result = await listPackages({ ...workspace, global: flags.global });
  const rows = result.packages.map(({ name, global, commit, status, skills, url = "no origin", ref, path }) => [
    name,
    global ? "global" : "project",
    short(commit),
    status === "ready" ? String(skills.length) : status,
    [url, ref && `ref ${ref}`, path && `folder ${path}`].filter(Boolean).join(", "),
  ]);
  const none = "There are no packages. `kitbag add <git url>` adds one.";
  return { json: result, text: rows.length > 0 ? table(["NAME", "SCOPE", "COMMIT", "SKILLS", "FROM"], rows) : [none] };
};
