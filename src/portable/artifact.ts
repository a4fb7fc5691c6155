import type { WantedFiles } from "./files.js";
import type { Template } from "./template.js";

/** Where something that is delivered came from. Markers and the record keep it. */
export interface Origin {
  /** Its qualified id. */
  source: string;
  /** Set for what a catalog's selection brought, since some runs concern only that, and others only the rest. */
  catalog?: true;
}

export interface Ownership extends Origin {
  /** Set where values from a secrets file stand in place of variables, so that no diff shows them. */
  secrets?: true;
}

/** One command, and when it runs. */
export interface HookHandler {
  /** As written: AIR's name for the event, or a host's. */
  event: string;
  /** A regular expression over Claude Code's tool names, or whatever else the event is matched by. */
  matcher?: string;
  /** Shell text. `$CLAUDE_PLUGIN_ROOT` names the hook's folder. Outside a plugin, so does a leading `./`. */
  command: string;
  args: Template[];
  env: Record<string, Template>;
  timeoutSeconds?: number;
}

/** A hook as no host in particular wants it. A catalog's has one handler; a Claude Code plugin's may have several. */
export interface Hook extends Ownership {
  id: string;
  files: WantedFiles;
  handlers: HookHandler[];
  /** Set for a plugin's, in whose commands a relative path starts at the working directory and never at `files`. */
  fromPlugin?: true;
  /** Set for kitbag's own, whose handlers each host supplies. */
  own?: true;
}

export interface StdioServer {
  type: "stdio";
  command: Template;
  args: Template[];
  env: Record<string, Template>;
  /** The server's own files, if it brings any. `${CLAUDE_PLUGIN_ROOT}` stands for their folder. */
  files?: WantedFiles;
}

export interface OAuthClient {
  clientId?: Template;
  clientSecret?: Template;
  scopes?: string[];
  redirectUri?: string;
  authServerMetadataUrl?: string;
}

export interface RemoteServer {
  type: "http" | "sse";
  url: Template;
  headers: Record<string, Template>;
  oauth?: OAuthClient;
}

/** An MCP server as no host in particular wants it. */
export type Server = Ownership & { id: string } & (StdioServer | RemoteServer);

/** The variable that stands for the folder of a hook's or a server's own files. */
export const FOLDER_VARIABLE = "CLAUDE_PLUGIN_ROOT";

/** The variable that stands for the project's root, on every host. */
export const PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR";
