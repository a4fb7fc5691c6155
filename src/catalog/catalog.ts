import type { Diagnostic } from "../base/diagnostics.js";

/** In the order in which AIR prints them. */
export const KINDS = ["skills", "references", "mcp", "plugins", "roots", "hooks"] as const;
export type ArtifactKind = (typeof KINDS)[number];

export type GitProtocol = "ssh" | "https";

/** The repository part of a `github://` source. */
export interface RemoteSource {
  owner: string;
  repository: string;
  /** Default: the default branch. */
  ref?: string;
}

export interface CatalogItem {
  id: string;
  /** `@local/id` or `@owner/repo/id`. */
  qualifiedId: string;
  scope: string;
  /** The entry as AIR prints it: paths absolute, ids qualified, unknown fields kept. */
  entry: Record<string, unknown>;
  /** The index file that lists it. */
  index: string;
  /** The absolute path of its folder or file, for the kinds that have one. A reference's `file` counts. */
  body?: string;
  /** Set when its index or its body comes from a `github://` source. */
  remote?: RemoteSource;
  /** The real folder that nothing of it may lead out of: its remote's files, or an untrusted repository. */
  boundary?: string;
}

export interface Catalog {
  /** By qualified id, in load order. */
  items: Record<ArtifactKind, Map<string, CatalogItem>>;
  /** A dangling id and a missing body are errors here, and the rest of the catalog stands. */
  diagnostics: Diagnostic[];
  /** Those of the diagnostics that are about one item. */
  faults?: Map<CatalogItem, Diagnostic[]>;
}

export interface CatalogInput {
  /** A manifest, an index or a folder (its `air.json`, else it is scanned), or its `github://` URI. Paths are absolute. */
  sources: string[];
  /** The real folder that local files may not lead out of, for an untrusted repository's catalog. */
  boundary?: string;
  /**
   * Gives the folder with a remote's files; `protocol` is the manifest's `gitProtocol`. Undefined leaves the remote
   * out, and the caller says why. It may throw.
   */
  locate(remote: RemoteSource, protocol: GitProtocol | undefined): Promise<string | undefined>;
}

/** Ids as typed: short or qualified. */
export interface ArtifactIds {
  skills?: string[];
  mcpServers?: string[];
  hooks?: string[];
  plugins?: string[];
}

/** AIR's selection flags. */
export interface SelectionRequest {
  /** Default: the root whose `url` and `subdirectory` fit the target. */
  root?: string;
  select?: ArtifactIds;
  without?: ArtifactIds;
  /** Starts from nothing, not from the root's defaults. */
  withoutDefaults?: boolean;
  /** Whether the defaults of the root's subagent roots count too. Default: true. */
  subagentMerge?: boolean;
}

/** What a request comes to, with each plugin's members, and each artifact once. */
export interface ChosenArtifacts {
  root?: CatalogItem;
  /** Those that were merged. */
  subagentRoots: CatalogItem[];
  plugins: CatalogItem[];
  skills: CatalogItem[];
  mcpServers: CatalogItem[];
  hooks: CatalogItem[];
}
