import { posix, resolve } from "node:path";
import { type Diagnostic, hasErrors, warning } from "../../base/diagnostics.js";
import { groupBy } from "../../base/records.js";
import { byteSize, count, nameSome } from "../../base/text.js";
import type {
  Change,
  DeliveredPart,
  DeliveryResult,
  HostDelivery,
  HostForecast,
  ListingCost,
} from "../../prepare/types.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";
import { perTurn } from "./per-turn.js";

const MOST_CHANGES_LISTED = 15;
const MOST_IDS_NAMED = 8;
const ON_DEMAND_NOTE = [
  "On-demand skills are found with `kitbag match`.",
  "listing.pin lists one natively; --json names them all.",
];
const SIGNS: Record<Change["action"], string> = { add: "+", update: "~", remove: "-" };

function describeCost(cost: ListingCost): string {
  const { bytes, budgetBytes, withIndex } = cost;
  const rest = withIndex && bytes < budgetBytes ? "and the index up to the rest of" : "of a budget of";
  return `${perTurn(cost)}, ${rest} ${byteSize(budgetBytes)}`;
}

/** For a package with `total` skills. */
export function describeForecasts(costs: HostForecast[], total: number): Line[] {
  const isCut = costs.some(({ onDemand }) => onDemand.length > 0);
  const line = ({ host, onDemand, listing }: HostForecast): string =>
    `  ${host}: ${describeCost(listing)}${onDemand.length > 0 ? `; ${onDemand.length} of these ${total} on demand` : ""}`;
  return [
    ...(costs.length > 0 ? ["", "What each host's listing of skills would then cost:", ...costs.map(line)] : []),
    ...(isCut ? ["  --skill takes only some, and --all lists them all."] : []),
  ];
}

function describeListing({ onDemand, listing }: HostDelivery): Line[] {
  return [
    ...(listing?.bytes ? [`  its listing costs ${describeCost(listing)}`] : []),
    ...(onDemand.length > 0
      ? [paragraph(`${onDemand.length} on demand: ${nameSome(onDemand, MOST_IDS_NAMED)}`, { lead: "  ", indent: 4 })]
      : []),
  ];
}

function describeHost({ host, folder, skills, gateway, hooks, servers, allowRules }: HostDelivery): Line[] {
  const origins = groupBy(skills, (skill) =>
    skill.package ? `package ${skill.package.name}` : skill.catalog ? "the catalog" : skill.layer,
  );
  const from = [...origins].map(([origin, group]) => `${group.length} from ${origin}`).join(", ");
  const named = (parts: DeliveredPart[], noun: string): string[] =>
    parts.length > 0 ? [`${count(parts.length, noun)} (${nameSome(parts.map(({ id }) => id))})`] : [];
  const parts = [
    ...(skills.length > 0 ? [`${count(skills.length, "skill")} in ${folder} (${from})`] : []),
    ...(gateway ? ["the gateway skill"] : []),
    ...named(servers, "MCP server"),
    ...named(hooks, "hook"),
    ...(allowRules.length > 0 ? [count(allowRules.length, "allow rule")] : []),
  ];
  return parts.length > 0 ? [paragraph(`${host}: ${parts.join(", ")}`, { indent: 2 })] : [];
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

/** One line for each folder and settings file. */
function describeInShort(changes: Change[]): Line[] {
  const placeOf = ({ action, path, key }: Change): string => `${SIGNS[action]} ${key ? path : posix.dirname(path)}`;
  return [...groupBy(changes, placeOf)].flatMap(([place, group]) => {
    if (group.length === 1) return group.flatMap(describeChange);
    const names = group.map(({ path, key }) => key ?? posix.basename(path));
    return [paragraph(`${place}: ${nameSome(names, MOST_IDS_NAMED)}`, { lead: "  ", indent: 6 })];
  });
}

/**
 * The steps that are left in the hosts are spelled out by the run that changes their settings. Others give them one
 * line, or someone who uses only one of the team's hosts would read the other's steps on every run.
 */
export function withoutRepeatedSteps(
  diagnostics: Diagnostic[],
  ...results: (DeliveryResult | undefined)[]
): Diagnostic[] {
  const steps = diagnostics.filter(({ code }) => code === "HOST_NEEDS_TRUST");
  if (steps.length < 2 || results.some((result) => result?.changes.some(({ kind }) => kind === "setting")))
    return diagnostics;
  const message = "Some of this waits for your trust in the hosts themselves";
  const summary = warning("HOST_NEEDS_TRUST", message, { hint: `\`kitbag doctor\` gives the ${steps.length} steps.` });
  return [...diagnostics.filter((diagnostic) => !steps.includes(diagnostic)), summary];
}

/** A global delivery's paths would otherwise pass for the project's. */
function asShown(result: DeliveryResult): DeliveryResult {
  if (result.scope === "project") return result;
  const shown = (path: string): string => (path.startsWith("../") ? resolve(result.root, path) : `~/${path}`);
  return {
    ...result,
    changes: result.changes.map((change) => ({ ...change, path: shown(change.path) })),
    hosts: result.hosts.map((host) => ({ ...host, folder: shown(host.folder) })),
  };
}

export function describeEveryChange(result: DeliveryResult): Line[] {
  return asShown(result).changes.flatMap(describeChange);
}

export function describeDelivery(result: DeliveryResult | undefined): Line[] {
  if (!result) return [];
  const { changes, dryRun, hosts, backup, diagnostics } = asShown(result);
  const idle = hasErrors(diagnostics) ? "Nothing was written." : "Nothing to change.";
  return [
    ...(dryRun || changes.length <= MOST_CHANGES_LISTED ? changes.flatMap(describeChange) : describeInShort(changes)),
    ...(changes.length === 0 ? [idle] : dryRun ? ["Nothing was written."] : []),
    ...hosts.flatMap((host) => {
      const [head, details] = [describeHost(host), describeListing(host)];
      return head.length === 0 && details.length > 0 ? [`${host.host}:`, ...details] : [...head, ...details];
    }),
    ...(hosts.some(({ onDemand }) => onDemand.length > 0) ? ON_DEMAND_NOTE : []),
    ...(backup ? [`What was replaced was saved in ${backup}`] : []),
  ];
}
