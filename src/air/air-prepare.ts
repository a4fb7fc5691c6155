import { join } from "node:path";
import { type Diagnostic, errorDiagnostic, info } from "../base/diagnostics.js";
import { UserError } from "../base/errors.js";
import { stringsAt } from "../base/records.js";
import { oneLine } from "../base/text.js";
import type { CatalogItem } from "../catalog/catalog.js";
import type { Host } from "../hosts/host.js";
import { HOSTS } from "../hosts/hosts.js";
import type { PrepareOptions } from "../prepare/options.js";
import { prepareCatalog } from "../prepare/prepare-catalog.js";
import type { DeliveryResult } from "../prepare/types.js";
import { type AirAnswer, answerWith, asJson } from "./answer.js";
import { noCatalog } from "./resolve.js";

interface AirPrepareOptions extends PrepareOptions {
  /** Lets a variable stay unset. */
  skipValidation?: boolean;
}

function adapterNamed(name: string): Host {
  const host = HOSTS.find(({ id }) => id === name);
  if (host) return host;
  const available = HOSTS.map(({ id }) => id).join(", ");
  throw new UserError("HOST_UNKNOWN", `No adapter found for "${name}". Available: ${available}.`);
}

function textField({ entry }: CatalogItem, field: string): string {
  const value = entry[field];
  return typeof value === "string" ? oneLine(value) : "";
}

function describeSubagentRoot(root: CatalogItem): string {
  const facts = [
    ["Purpose", textField(root, "description")],
    ["MCP servers", stringsAt(root.entry, ["default_mcp_servers"]).join(", ")],
    ["Skills", stringsAt(root.entry, ["default_skills"]).join(", ")],
    ["Folder", textField(root, "subdirectory")],
  ];
  const lines = facts.flatMap(([label, value]) => (value ? [`- ${label}: ${value}\n`] : []));
  return `### ${textField(root, "display_name") || root.id}\n\n${lines.join("")}`;
}

function subagentContext(roots: CatalogItem[]): string | undefined {
  if (roots.length === 0) return undefined;
  const opening = "## Subagent roots\n\nYou also have the skills and MCP servers of each root below.\n";
  return [opening, ...roots.map(describeSubagentRoot)].join("\n");
}

/** `target` is as it was typed, so the paths are relative if it is. */
function sessionOf(host: Host, result: DeliveryResult, target: string, context: string | undefined): object {
  const inTarget = (path: string): string => join(target, path);
  const copied = new Set(result.changes.flatMap(({ action, path }) => (action === "remove" ? [] : [path])));
  const delivery = result.hosts.find((candidate) => candidate.host === host.id);
  return {
    configFiles: delivery?.settingsFiles.map(inTarget) ?? [],
    skillPaths: delivery?.skills.flatMap(({ folder }) => (copied.has(folder) ? [inTarget(folder)] : [])) ?? [],
    hookPaths: delivery?.hooks.flatMap(({ folder }) => (folder ? [inTarget(folder)] : [])) ?? [],
    startCommand: {
      command: host.program,
      args: context !== undefined && host.promptFlag ? [host.promptFlag, context] : [],
      env: {},
      cwd: target,
    },
    subagentContext: context,
  };
}

function unresolved(names: string[], target: string): Diagnostic[] {
  if (names.length === 0) return [];
  const listed = names.map((name) => `\${${name}}`).join(", ");
  return [
    errorDiagnostic("VARIABLE_UNSET", `Unresolved variable${names.length > 1 ? "s" : ""} in ${target}: ${listed}`, {
      hint: "Set each in the environment or in --secrets-file, or pass --skip-validation.",
    }),
  ];
}

/** Delivers the catalog's selection to one host, and nothing else. */
export function airPrepare(adapter: string, options: AirPrepareOptions): Promise<AirAnswer> {
  return answerWith(options, async (workspace, place) => {
    if (!place) throw noCatalog(workspace);
    const host = adapterNamed(adapter);
    const { result, chosen } = await prepareCatalog(
      { ...options, hosts: [host.id], target: options.target ?? ".", interactive: false },
      place,
    );
    const target = options.target ?? workspace.cwd;
    const detected = options.root ? undefined : chosen.root;
    const label = detected && (textField(detected, "display_name") || textField(detected, "description"));
    return {
      stdout: asJson(sessionOf(host, result, target, subagentContext(chosen.subagentRoots))),
      remarks: detected ? [`Auto-detected root: ${label || detected.id}`] : [],
      diagnostics: [
        ...result.diagnostics,
        ...(result.backup ? [info("BACKED_UP", `What was replaced was saved in ${result.backup}`)] : []),
        ...unresolved(options.skipValidation ? [] : result.unsetVariables, target),
      ],
    };
  });
}
