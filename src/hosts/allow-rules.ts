import type { HostPath } from "./places.js";

export const READING_COMMANDS = ["match", "load", "read"];
export const READING_TOOLS = ["skill_list", "skill_match", "skill_load", "skill_read_resource"];

/** A list of strings in a JSON settings file. Of its items, kitbag sees only those named here. */
export interface RuleList {
  file: HostPath;
  at: [table: string, key: string];
  forShell: string[];
  forServer: string[];
}

/** How a host is told to let its model find and read skills without asking. Empty where it never asks. */
export interface AllowRules {
  list?: RuleList;
  /** What approves a server's tools, in that server's own entry. */
  serverFields?: Record<string, unknown>;
  /** Set where a session may have no shell, so that the host gets kitbag's MCP server by default. */
  needsServer?: true;
}
