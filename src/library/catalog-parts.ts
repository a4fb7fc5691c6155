import type { Diagnostic } from "../base/diagnostics.js";
import { toDiagnostic } from "../base/errors.js";
import { printableLine, shellWord } from "../base/text.js";
import type { CatalogItem } from "../catalog/catalog.js";
import { readCatalogHook } from "../catalog/read-hook.js";
import { readCatalogServer } from "../catalog/read-server.js";
import type { Workspace } from "../config/workspace.js";
import { braced } from "../hosts/server-spelling.js";
import type { Hook, Server } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { renderTemplate, type Template } from "../portable/template.js";
import type { OpenCatalog } from "./catalogs.js";
import type { TrustRequest } from "./trust-request.js";
import { fingerprintOf, type TrustJudge } from "./trust-rules.js";

/** A catalog's hook or server, as far as it could be read. */
export interface CatalogPart<Part> {
  part?: Part;
  /** Absent where it needs no trust of its own. */
  request?: TrustRequest;
  /** Why there is no `part`, unless the catalog has said so. */
  diagnostics: Diagnostic[];
}

export interface PartReader {
  hook(item: CatalogItem): CatalogPart<Hook>;
  server(item: CatalogItem): CatalogPart<Server>;
}

const asWritten = (template: Template): string => renderTemplate(template, braced);

function commandLine(env: Record<string, Template>, command: string, args: Template[]): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${shellWord(asWritten(value))}`);
  return [...assignments, command, ...args.map((arg) => shellWord(asWritten(arg)))].join(" ");
}

function describeHook({ handlers }: Hook): string {
  return handlers
    .map(({ event, env, command, args }) => `on ${event} runs ${commandLine(env, command, args)}`)
    .join("; ");
}

function describeServer(server: Server): string {
  if (server.type === "stdio") return `runs ${commandLine(server.env, asWritten(server.command), server.args)}`;
  const headers = Object.entries(server.headers).map(([name, value]) => `${name}: ${asWritten(value)}`);
  return `connects to ${asWritten(server.url)}${headers.length > 0 ? `, sending ${headers.join(", ")}` : ""}`;
}

/** Holds no path, so that every worktree of the repository agrees. */
function factsOf(part: (Hook | Server) & { files?: WantedFiles }): unknown {
  return { ...part, files: [...(part.files ?? [])].map(([path, { hash, executable }]) => [path, hash, executable]) };
}

/** A remote's pin covers what lies in it, but not the settings and references that a local index adds. */
function isCoveredByPin({ remote, scope, entry }: CatalogItem): boolean {
  return remote !== undefined && (scope !== "local" || !(entry["x-config"] || entry.references));
}

export function partReader(workspace: Workspace, { place, catalog }: OpenCatalog, trust: TrustJudge): PartReader {
  function judged<Part extends Hook | Server>(
    kind: "hook" | "server",
    read: (item: CatalogItem) => Part,
    describe: (part: Part) => string,
  ): (item: CatalogItem) => CatalogPart<Part> {
    return (item) => {
      if (kind === "hook" && !item.body) return { diagnostics: [] };
      try {
        const part = read(item);
        if (place.owner !== "repository" || (trust.trusted && isCoveredByPin(item))) return { part, diagnostics: [] };
        const [summary, fingerprint] = [printableLine(describe(part)), fingerprintOf(factsOf(part))];
        return { part, request: trust.judge({ kind, name: item.id, summary, fingerprint }), diagnostics: [] };
      } catch (error) {
        return { diagnostics: [toDiagnostic(error, item.body ?? item.index)] };
      }
    };
  }
  return {
    hook: judged("hook", (item) => readCatalogHook(catalog, item, workspace.settings), describeHook),
    server: judged("server", readCatalogServer, describeServer),
  };
}
