import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";

export type NewArtifactKind = "skill" | "reference" | "hook" | "mcp" | "plugin" | "root";

export interface NewArtifactOptions extends WorkspaceOptions {
  description?: string;
  /** Puts it in the operator's own catalog instead of the project's. */
  global?: boolean;
  /** The folder to put its body in. Default: beside the others of its kind. */
  dir?: string;
  /** The roots that have it by default, or `*` for all. */
  roots?: string[];
  /** For a skill or a hook: the references that it gets. */
  references?: string[];
  /** For a hook or an MCP server: the command line. Default: a script that is written with it. */
  command?: string;
  /** For an MCP server: its address. For a root: its git remote. */
  url?: string;
  /** For a hook. Default: `pre_tool_call`. */
  event?: string;
  matcher?: string;
  /** For a root: its folder in the repository. */
  subdirectory?: string;
  /** For a plugin, as are the next three: its members. */
  skills?: string[];
  mcpServers?: string[];
  hooks?: string[];
  plugins?: string[];
}

export interface NewArtifactResult {
  kind: NewArtifactKind;
  id: string;
  /** The file to edit next: its body or, if it has none, its index. */
  path: string;
  /** The index that now lists it. */
  index: string;
  /** What was made or edited, in this order: a new manifest, the body, the index, an existing manifest. */
  written: string[];
  diagnostics: Diagnostic[];
}
