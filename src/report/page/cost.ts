import { type Html, html } from "../../base/html.js";
import { byteSize, count } from "../../base/text.js";
import { type HostCost, isOverBudget, isOverLimit } from "../host-costs.js";
import { BYTES, figure } from "./axis.js";
import { type Bar, barChart, legend } from "./charts.js";
import { badge, empty, type Section } from "./parts.js";

function verdictOf(cost: HostCost): Html {
  if (isOverLimit(cost)) return badge("error", "Over its limit");
  return isOverBudget(cost) ? badge("warning", "Over budget") : html`<span class="badge fine">Within budget</span>`;
}

function barOf(cost: HostCost): Bar {
  const { host, skills, bytes, budgetBytes, againstLimit: against } = cost;
  const room = against
    ? `in ${figure(against.used)} ${against.unit}; it has room for ${figure(against.limit)}`
    : "listed; it has no known limit";
  return {
    label: host.name,
    amount: bytes,
    value: byteSize(bytes),
    note: html`${verdictOf(cost)} <span>${count(skills, "skill")} ${room}</span>`,
    // A limit in characters is drawn at this listing's own bytes per character.
    limit: against && against.limit * (against.used > 0 ? bytes / against.used : 1),
    budget: budgetBytes,
  };
}

export const cost: Section = {
  id: "cost",
  title: "Cost per turn",
  body({ hosts, workspace }) {
    if (!hosts) return undefined;
    if (hosts.length === 0)
      return empty("No host is installed or chosen here. `kitbag init --host <host>` chooses one.");
    const budget = byteSize(workspace.settings["listing.budgetBytes"]);
    const keys: [string, string][] = [["budget", `Your budget of ${budget}`]];
    if (hosts.some(({ againstLimit }) => againstLimit)) keys.push(["limit", "The host's limit"]);
    if (hosts.some(isOverLimit)) keys.push(["excess", "Does not fit"]);
    const index = hosts.some(({ withIndex }) => withIndex)
      ? " Their index, which kitbag's hook brings, adds up to the rest of the budget."
      : "";
    return html`<p class="lead">A host sends its model the name and description of every skill that it lists, on every turn. Skills that load on demand are not in that listing.${index}</p>
${barChart(html`Size of each host's listing ${legend(keys)}`, hosts.map(barOf), BYTES)}`;
  },
};
