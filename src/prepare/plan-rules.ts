// Allow rules are a grant of the user's. Unless a setting or an answer says otherwise, they stay as they are found.
import { isDeepStrictEqual } from "node:util";
import { valueAt } from "../base/records.js";
import type { Host } from "../hosts/host.js";
import { OWN_ID, OWN_SOURCE } from "./own-parts.js";
import { reachable, ruleSection, serverSection, settingsFileOf } from "./places.js";
import type { PlanContext } from "./plan-context.js";
import { keepEntry, openSection, removeEntry, setEntry } from "./plan-entry.js";

function answerFor({ selection, acceptedRules }: PlanContext, host: Host): boolean | "ask" {
  const setting = selection.own?.allowRules ?? false;
  return setting === "ask" && acceptedRules?.includes(host) ? true : setting;
}

/** The fields that approve the tools of kitbag's own server, if its entry is to have them. */
export function serverApproval(context: PlanContext, host: Host): Record<string, unknown> | undefined {
  const { serverFields } = host.allowRules;
  const answer = answerFor(context, host);
  if (!serverFields || answer === false) return undefined;
  if (answer === true) return serverFields;
  const file = settingsFileOf(context.target, host.mcp.file, context.record);
  const { found } = openSection(context, serverSection(host), file, true).entry(OWN_ID);
  const isThere = ([key, value]: [string, unknown]): boolean => isDeepStrictEqual(valueAt(found?.value, [key]), value);
  return Object.entries(serverFields).every(isThere) ? serverFields : undefined;
}

/** Gives the rules that the host has afterwards, whether kitbag or the user wrote them. */
export function planRules(context: PlanContext, host: Host, hasServer: boolean): string[] {
  const { target, record, asAir } = context;
  const [{ list }, section, answer] = [host.allowRules, ruleSection(host), answerFor(context, host)];
  if (!list || !section || asAir || (answer !== true && !reachable(target, list.file))) return [];
  const open = openSection(context, section, settingsFileOf(target, list.file, record), answer === true);
  const fitting = answer === false ? [] : [...list.forShell, ...(hasServer ? list.forServer : [])];

  return [...list.forShell, ...list.forServer].filter((rule) => {
    const entry = open.entry(rule);
    const isWanted = fitting.includes(rule) && (answer === true || entry.found !== undefined);
    if (!isWanted) removeEntry(entry);
    else if (entry.found) keepEntry(context, entry);
    else setEntry(context, entry, rule, { source: OWN_SOURCE });
    return isWanted;
  });
}
