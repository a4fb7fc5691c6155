import type { Server } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import type { HostPath, HostPlaces, Scope, SettingsReader } from "./places.js";
import type { Connection } from "./server-reading.js";

/** A server that a host's settings turn on. */
export interface McpServer {
  name: string;
  file: string;
  /** As the file has it. It may hold secrets. */
  entry: unknown;
}

/** Values that a host damages on their way to the server. */
export interface ValueLimit {
  variables: string[];
  breaks: RegExp;
  /** Says what `breaks` matches, after "which". */
  which: string;
}

/** One server as one host needs it. */
export interface HostServer {
  /** The value for its key in the settings. Absent when it cannot run on this host. */
  entry?: Record<string, unknown>;
  /** All of its folder, if it needs one: for a launcher, or for its own files. */
  files?: WantedFiles;
  /** What this host cannot do of it, each as a clause: "it cannot read the OAuth client secret from a variable". */
  gaps: string[];
  /** `valueGaps` holds an environment against it. */
  valueLimit?: ValueLimit;
}

export interface ServerSupport {
  /** JSON, or TOML if its name says so. */
  file: HostPath;
  /** The top-level key that holds the servers by id. */
  key: string;
  /** Holds one folder for each server that needs one, named by its id. */
  folder: HostPath;
  /** Pure: its result holds no absolute path and nothing from the environment. */
  translate(server: Server, scope: Scope): HostServer;
  /** Where a user adds a server. */
  where: string;
  enabledServers(places: HostPlaces, read: SettingsReader): McpServer[];
  /** Reads an entry as the host would. Undefined if it names neither a command nor a URL. */
  connection(entry: unknown, places: HostPlaces): Connection | undefined;
}
