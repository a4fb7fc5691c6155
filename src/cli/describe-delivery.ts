import { groupBy } from "../base/records.js";
import { count, nameSome } from "../base/text.js";
import type { Change, DeliveredPart, DeliveryResult, HostDelivery } from "../prepare/types.js";
import type { Line } from "./terminal.js";

const MOST_CHANGES_LISTED = 60;
const SIGNS: Record<Change["action"], string> = { add: "+", update: "~", remove: "-" };

function describeHost({ host, folder, skills, hooks, servers }: HostDelivery): string[] {
  const origins = groupBy(skills, (skill) =>
    skill.package ? `package ${skill.package.name}` : skill.catalog ? "the catalog" : skill.layer,
  );
  const from = [...origins].map(([origin, group]) => `${group.length} from ${origin}`).join(", ");
  const named = (parts: DeliveredPart[], noun: string): string[] =>
    parts.length > 0 ? [`${count(parts.length, noun)} (${nameSome(parts.map(({ id }) => id))})`] : [];
  const parts = [
    ...(skills.length > 0 ? [`${count(skills.length, "skill")} in ${folder} (${from})`] : []),
    ...named(servers, "MCP server"),
    ...named(hooks, "hook"),
  ];
  return parts.length > 0 ? [`${host}: ${parts.join(", ")}`] : [];
}

function describeChange({ action, path, key, diff }: Change): Line[] {
  const lines = diff?.trimEnd().split(/\r?\n/) ?? [];
  // An entry's diff is of the entry alone, so its headers and line numbers say nothing.
  const shown = key ? lines.slice(2).filter((line) => !line.startsWith("@@")) : lines;
  return [
    `  ${SIGNS[action]} ${path}${key ? ` (${key})` : ""}`,
    ...shown.map((line): Line => [{ colour: "dim", text: `      ${line}` }]),
  ];
}

export function describeDelivery(result: DeliveryResult | undefined): Line[] {
  if (!result) return [];
  const { changes, dryRun, hosts, backup } = result;
  const listed = dryRun ? changes : changes.slice(0, MOST_CHANGES_LISTED);
  return [
    ...listed.flatMap(describeChange),
    ...(listed.length < changes.length ? [`  …and ${changes.length - listed.length} more`] : []),
    ...(changes.length === 0 ? ["Nothing to change."] : dryRun ? ["Nothing was written."] : []),
    ...hosts.flatMap(describeHost),
    ...(backup ? [`What was replaced was saved in ${backup}`] : []),
  ];
}
