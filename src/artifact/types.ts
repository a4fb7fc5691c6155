import type { Diagnostic } from "../base/diagnostics.js";
import type { WorkspaceOptions } from "../config/workspace.js";

export type RenderedArtifactKind = "image" | "video" | "document" | "page" | "other";

/** A reference to one content of one file in the repository. It has nothing to do with a catalog's entries. */
export interface RenderedArtifact {
  /** Depends on `path` and `hash` alone, so it is the same in every clone. */
  id: string;
  kind: RenderedArtifactKind;
  /** From the repository's root, with forward slashes and with links followed. */
  path: string;
  /** The content's SHA-256, in hex. */
  hash: string;
  bytes: number;
  /** ISO 8601, in UTC. */
  renderedAt: string;
  /** The id of the last workflow that it was rendered in. */
  workflow: string | null;
  /** Whether the file still has that content. */
  status: "current" | "changed" | "missing";
  fileUrl: string;
}

export interface RenderArtifactOptions extends WorkspaceOptions {
  /** The id of the workflow to note. The CLI passes the active one. */
  workflow?: string;
}

export interface RenderedArtifactResult {
  artifact: RenderedArtifact;
  diagnostics: Diagnostic[];
}

export interface RenderedArtifactList {
  /** Newest first. */
  artifacts: RenderedArtifact[];
  diagnostics: Diagnostic[];
}

export interface PresentArtifactOptions extends Omit<WorkspaceOptions, "interactive"> {
  /** Serves the file on loopback. The call resolves once it is served, and the server then keeps the process alive. */
  interactive?: boolean;
  /** The operator's yes, which a `policy.present` of `ask` needs. */
  approve?: boolean;
  /** Default: 300. At most 3,600. */
  lifetimeSeconds?: number;
  /** Whether to open the server's address in the user's browser. Default: false. */
  open?: boolean;
  /** Ends the server early. */
  signal?: AbortSignal;
  /** Hears of each file that the browser asked for and did not get. */
  onRefused?: (diagnostic: Diagnostic) => void;
}

export interface PresentArtifactResult extends RenderedArtifactResult {
  method: "static" | "interactive";
  /** The file's URL, or the server's. */
  url: string;
  /** When the server ends; null for a static reference. */
  expiresAt: string | null;
}
