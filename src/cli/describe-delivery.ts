import { groupBy } from "../base/records.js";
import { count } from "../base/text.js";
import type { Change, DeliveryResult, HostDelivery } from "../prepare/types.js";
import type { Line } from "./terminal.js";

const MOST_CHANGES_LISTED = 60;
const SIGNS: Record<Change["action"], string> = { add: "+", update: "~", remove: "-" };

function describeHost({ host, folder, skills }: HostDelivery): string {
  const origins = groupBy(skills, (skill) => (skill.package ? `package ${skill.package.name}` : `${skill.layer}`));
  const from = [...origins].map(([origin, group]) => `${group.length} from ${origin}`).join(", ");
  return `${host}: ${count(skills.length, "skill")} in ${folder} (${from})`;
}

export function describeDelivery(result: DeliveryResult | undefined): Line[] {
  if (!result) return [];
  const { changes, dryRun, hosts, backup } = result;
  const listed = dryRun ? changes : changes.slice(0, MOST_CHANGES_LISTED);
  return [
    ...listed.map(({ action, path, key }) => `  ${SIGNS[action]} ${path}${key ? ` (${key})` : ""}`),
    ...(listed.length < changes.length ? [`  …and ${changes.length - listed.length} more`] : []),
    ...(changes.length === 0 ? ["Nothing to change."] : dryRun ? ["Nothing was written."] : []),
    ...hosts.filter(({ skills }) => skills.length > 0).map(describeHost),
    ...(backup ? [`Your edited files were saved in ${backup}`] : []),
  ];
}
