import type { Diagnostic } from "../base/diagnostics.js";
import type { Workspace } from "../config/workspace.js";
import { readPluginParts } from "../plugins/plugin-parts.js";
import type { Hook, Server } from "../portable/artifact.js";
import type { Scan } from "./scan.js";
import type { Source } from "./sources.js";

export interface PackageParts {
  source: Source;
  hooks: Hook[];
  servers: Server[];
  diagnostics: Diagnostic[];
}

/** The hooks and servers of the packages among `scans`, in order of precedence. Only accepted packages are scanned. */
export function packageParts({ settings }: Workspace, scans: Scan[]): PackageParts[] {
  return scans
    .filter(({ source }) => source.layout === "package")
    .map(({ source }) => ({
      source,
      ...readPluginParts(
        { name: source.scope, folder: source.folder, boundary: source.boundary?.folder, only: source.only },
        settings,
      ),
    }));
}
