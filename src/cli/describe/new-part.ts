import type { NewArtifactKind, NewArtifactOptions } from "../../authoring/new-types.js";
import { paragraph } from "../paragraph.js";
import { asSettings, prepareCommand } from "../prepare-flags.js";
import type { Line } from "../terminal.js";
import { describeNext } from "./next.js";

const SELECTED_BY: Partial<Record<NewArtifactKind, string>> = { hook: "hook", mcp: "mcpServer", plugin: "plugin" };

/** How a new hook, server or plugin gets from the catalog to the hosts. */
export function describeSelecting(kind: NewArtifactKind, id: string, options: NewArtifactOptions): Line[] {
  const flag = SELECTED_BY[kind];
  if (!flag) return [];
  const { roots = [], global, config } = options;
  const scope = { ...(global && { global }), ...(config && { config }) };
  if (roots.length > 0) {
    const root = roots.find((name) => name !== "*");
    const command = prepareCommand([], { ...scope, ...(root && { root }) });
    return describeNext(command, `Hosts get it wherever ${root ? "that" : "any"} root is in use.`);
  }
  const choice = { [flag]: [id] };
  const file = global ? "your own settings" : "kitbag.json";
  return [
    paragraph(`No host gets it until it is selected. Merge this into ${file}:`),
    `  ${asSettings(choice)}`,
    ...describeNext(prepareCommand([], scope)),
  ];
}
