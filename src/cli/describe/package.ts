import { groupBy } from "../../base/records.js";
import { count, oneLine, shellWord } from "../../base/text.js";
import type { PackagePreview, PreviewSkill } from "../../install/types.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";
import { describeForecasts } from "./delivery.js";
import { describeFindings } from "./findings.js";
import { describeNotCarried, describeParts, detail, partsWarning } from "./parts.js";

export const SOMEONE_ELSES = paragraph(
  "These are someone else's instructions. An agent will follow them, and may run their scripts.",
);

const DATA_FILE = /\.(xsd|xml|json|csv|txt|md)$/i;

/** Every file is named. Data files in one folder share a line, as dozens of schemas would bury the code. */
export function describeScripts(label: string, scripts: string[]): Line[] {
  const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);
  const groups = groupBy(scripts, (path) => (DATA_FILE.test(path) ? folderOf(path) : path));
  return [...groups].map(([folder, paths]) => {
    const names = paths.map((path) => path.slice(folder.length)).join(", ");
    return detail(`${label}: ${paths.length === 1 ? paths[0] : `${folder}{${names}}`}`);
  });
}

/** `remedy` says how to take a suggested alias. */
export function describeNaming(
  { id, aliasOf, clash, suggestedAlias }: Omit<PreviewSkill, "scripts">,
  remedy: (alias: string) => string,
): Line[] {
  const outcome = `${clash?.keepsId ? "keeps" : "loses"} it${clash?.trusted ? "" : " until you trust it"}`;
  const contested = clash?.qualifiedId.endsWith(`/${id}`) ? "this id" : "that id";
  return [
    ...(aliasOf ? [`      an alias: the package calls it ${oneLine(aliasOf)}`] : []),
    ...(clash ? [detail(`clash: ${clash.qualifiedId} has ${contested}, and ${outcome}`)] : []),
    ...(suggestedAlias ? [detail(`to have both: ${remedy(suggestedAlias)}`)] : []),
  ];
}

/** Its further lines are indented less than a skill's details, so that no description can pass for one. */
export function describeEntry(lead: string, id: string, description: string): Line {
  return paragraph(description, { lead: { colour: "bold", text: `${lead}${id}: ` }, indent: 4 });
}

function describeSkill(skill: PreviewSkill): Line[] {
  const { id, aliasOf = id, description, scripts, hooks } = skill;
  return [
    describeEntry("  ", id, description),
    ...describeScripts("script", scripts),
    ...(hooks ? [detail(`hooks: ${hooks}`)] : []),
    ...describeNaming(skill, (alias) => `add it with --alias ${shellWord(`${aliasOf}=${alias}`)}`),
  ];
}

export function describePackage(preview: PackagePreview): Line[] {
  const { name, url, ref, path, commit, global, hosts, skills } = preview;
  return [
    `Package  ${name}${global ? " (global)" : ""}`,
    `URL      ${url}${path ? `, folder ${oneLine(path)}` : ""}`,
    `Commit   ${commit}${ref ? ` (${ref})` : ""}`,
    ...(hosts.length > 0 ? [`Hosts    ${hosts.join(", ")}`] : []),
    ...(skills.length > 0 ? ["", `${count(skills.length, "skill")}:`, ...skills.flatMap(describeSkill)] : []),
    ...(skills.length > 0 ? describeForecasts(preview.costs, skills.length) : []),
    ...describeNotCarried(preview.notCarried),
    ...describeFindings(preview.findings),
    // Last, so that a long list of skills cannot scroll them out of sight.
    ...describeParts(preview),
    "",
    ...(skills.length > 0 ? [SOMEONE_ELSES] : []),
    ...partsWarning(preview),
  ];
}
