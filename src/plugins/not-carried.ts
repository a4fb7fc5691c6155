import { join } from "node:path";
import { type Diagnostic, info } from "../base/diagnostics.js";
import { lstatIfExists } from "../base/files.js";
import { groupBy, valueAt } from "../base/records.js";
import { nameSome } from "../base/text.js";
import type { Plugin } from "./find-plugins.js";
import type { UncarriedPart } from "./findings.js";

export const NOT_CARRIED_CODE = "PLUGIN_PARTS_NOT_CARRIED";

/** Each by its key in a manifest, and by the path where Claude Code looks for it unasked. */
const OTHER_PARTS: { part: string; key?: string; path?: string }[] = [
  { part: "commands", key: "commands", path: "commands" },
  { part: "agents", key: "agents", path: "agents" },
  { part: "output styles", key: "outputStyles", path: "output-styles" },
  { part: "LSP servers", key: "lspServers", path: ".lsp.json" },
  { part: "monitors", key: "monitors", path: "monitors/monitors.json" },
  { part: "themes", key: "themes", path: "themes" },
  { part: "workflows", key: "workflows", path: "workflows" },
  { part: "settings", key: "settings", path: "settings.json" },
  { part: "programs for PATH", path: "bin" },
  { part: "user config", key: "userConfig" },
  { part: "channels", key: "channels" },
  { part: "dependencies on other plugins", key: "dependencies" },
];

function isFilled(value: unknown): boolean {
  return Boolean(value) && Object.keys(value as object).length > 0;
}

/** The kinds of part that kitbag has no place for. */
export function otherParts({ name, folder, manifests }: Plugin): UncarriedPart[] {
  const isDeclared = (key: string): boolean =>
    manifests.some(({ value }) => isFilled(valueAt(value, [key]) ?? valueAt(value, ["experimental", key])));
  return OTHER_PARTS.filter(
    ({ key, path }) => (key && isDeclared(key)) || (path && lstatIfExists(join(folder, path))),
  ).map(({ part }) => ({ plugin: name, part }));
}

export function describeUncarried({ part, reason }: UncarriedPart): string {
  return reason ? `${part} (${reason})` : part;
}

/** One line for a whole package, since a marketplace can list hundreds of plugins. */
export function notCarriedNote(packageName: string, parts: UncarriedPart[]): Diagnostic[] {
  if (parts.length === 0) return [];
  const kinds = [...groupBy(parts, describeUncarried)].map(([kind, found]) => {
    const plugins = [...new Set(found.map(({ plugin }) => plugin))];
    return plugins.join() === packageName ? kind : `${kind} of ${nameSome(plugins, 2)}`;
  });
  return [info(NOT_CARRIED_CODE, `Not carried from package ${packageName}: ${kinds.join("; ")}`)];
}
