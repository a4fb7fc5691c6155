import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { hostsNamed } from "../hosts/hosts.js";
import { resolveLibrary } from "../library/resolve.js";
import { withoutReplacementNotes } from "../library/shadows.js";
import { standingIndex } from "./standing-index.js";
import type { StandingIndex } from "./types.js";

export interface SkillIndexOptions extends WorkspaceOptions {
  /** Leaves out what this host lists by itself, and counts that against the budget. */
  host?: string;
  /** Leaves out every skill that does not ship with kitbag. */
  builtInOnly?: boolean;
}

/** What `kitbag index --json` prints. It never fetches, and works with a read-only home. */
export async function skillIndex(options: SkillIndexOptions = {}): Promise<StandingIndex> {
  const [host] = hostsNamed(options.host === undefined ? [] : [options.host]);
  const library = await resolveLibrary(openWorkspace(options), options.builtInOnly ? "built-in" : "everything");
  const index = await standingIndex(library, { host });
  return {
    ...index,
    diagnostics: [...withoutReplacementNotes(library.diagnostics), ...index.diagnostics],
  };
}
