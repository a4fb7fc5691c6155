import { groupBy } from "../../base/records.js";
import { count, nameSome, oneLine } from "../../base/text.js";
import type { PreviewHook, PreviewServer } from "../../install/types.js";
import type { PartChange, PartChanges } from "../../install/update/types.js";
import type { UncarriedPart } from "../../plugins/findings.js";
import { describeUncarried } from "../../plugins/not-carried.js";
import { paragraph } from "../paragraph.js";
import type { Line } from "../terminal.js";

type Parts = { hooks: PreviewHook[]; servers: PreviewServer[] };

/** A line break starts another command, so it is shown and not folded away. */
export const detail = (text: string): Line => [
  { colour: "yellow", text: `      ${oneLine(text.replaceAll("\n", "\\n"))}` },
];

function hookDetails({ handlers }: PreviewHook): Line[] {
  return handlers.map(({ event, matcher, command }) => detail(`${event}${matcher ? ` (${matcher})` : ""}: ${command}`));
}

function serverDetails({ type, command, url, env = {}, headers = {}, variables }: PreviewServer): Line[] {
  return [
    detail(`${type}: ${command ?? url}`),
    ...Object.entries(env).map(([name, value]) => detail(`env: ${name}=${value}`)),
    ...Object.entries(headers).map(([name, value]) => detail(`header: ${name}: ${value}`)),
    ...(variables.length > 0 ? [detail(`is given your variables: ${variables.join(", ")}`)] : []),
  ];
}

function heading(lead: string, { id, files }: PreviewHook | PreviewServer): Line {
  return [`  ${lead}`, { colour: "bold", text: id }, files.length > 0 ? `, with ${count(files.length, "file")}` : ""];
}

export function describeParts({ hooks, servers }: Parts): Line[] {
  const section = (amount: number, noun: string, lines: Line[]): Line[] =>
    amount > 0 ? ["", `${count(amount, noun)}:`, ...lines] : [];
  const hookLines = hooks.flatMap((hook) => [heading("", hook), ...hookDetails(hook)]);
  const serverLines = servers.flatMap((server) => [heading("", server), ...serverDetails(server)]);
  return [...section(hooks.length, "hook", hookLines), ...section(servers.length, "MCP server", serverLines)];
}

export function describePartChanges({ hooks, servers }: PartChanges): Line[] {
  const describe = (noun: string, part: PartChange<PreviewHook | PreviewServer>, details: Line[]): Line[] => [
    heading(`${part.change.padEnd(8)}${noun} `, part),
    ...(part.change === "removed" ? [] : details),
    ...part.changedFiles.map((path) => detail(`changed file: ${path}`)),
  ];
  return [
    ...hooks.flatMap((hook) => describe("hook", hook, hookDetails(hook))),
    ...servers.flatMap((server) => describe("server", server, serverDetails(server))),
  ];
}

export function partsWarning({ hooks, servers }: Parts): Line[] {
  const text = "Hooks and servers start by themselves in every session, and can do whatever you can.";
  return hooks.length + servers.length > 0 ? [paragraph(text, { colour: "bold" })] : [];
}

/** By kind, since a marketplace can list hundreds of plugins. JSON has every name. */
export function describeNotCarried(parts: UncarriedPart[]): Line[] {
  const lines = [...groupBy(parts, describeUncarried)].map(
    ([kind, found]) => `  ${oneLine(`${kind}: ${nameSome([...new Set(found.map(({ plugin }) => plugin))], 8)}`)}`,
  );
  return lines.length > 0 ? ["", "Not carried, and the plugins that have them:", ...lines] : [];
}
