import type { Diagnostic } from "../base/diagnostics.js";
import { UsageError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import { openWorkspace, type WorkspaceOptions } from "../config/workspace.js";
import { currentHost } from "../hosts/hosts.js";
import type { SkillDigest } from "../library/digest.js";
import { diagnosticsAbout, findSkill } from "../library/find.js";
import { digestOf } from "../library/library-skill.js";
import { resolveLibrary } from "../library/resolve.js";
import type { Ranker } from "../match/ranker.js";
import { PHASES, type Phase } from "../skill/manifest.js";
import type { CapabilityReport, LoadedSkill, ResourcePage, ShownSkill, SkillDetails, SkillMatch } from "./types.js";

export interface LibraryOptions extends WorkspaceOptions {
  /** Leaves out every skill that does not ship with kitbag. */
  builtInOnly?: boolean;
}

export interface MatchOptions {
  /** Default: 5. */
  limit?: number;
  /** Favours skills that declare this phase. It filters nothing. */
  phase?: Phase;
}

export interface LoadOptions {
  /** The host whose capabilities and servers gate the load. Default: the one whose session this runs in, if any. */
  host?: string;
  /** What the journal records as the door. Default: `library`. */
  surface?: string;
}

/**
 * The skills visible from one folder at the time of opening; open it again to see later changes.
 * An `id` may be qualified and may carry a version. Refusals reject with a `UserError`.
 */
export interface Library {
  /** What was skipped, shadowed or held back while opening. */
  readonly diagnostics: Diagnostic[];
  /** The winner of each id, sorted by id. */
  list(): Promise<SkillDigest[]>;
  /** The same, with instructions and resources. */
  listInFull(): Promise<SkillDetails[]>;
  show(id: string): Promise<ShownSkill>;
  /** Best first. Skills that are hidden from the model never match. */
  match(task: string, options?: MatchOptions): Promise<SkillMatch[]>;
  /** Checks the gates, brings the dependencies, and writes one journal event. */
  load(id: string, options?: LoadOptions): Promise<LoadedSkill>;
  read(id: string, path: string, options?: { offset?: number }): Promise<ResourcePage>;
  capabilities(options?: { host?: string }): Promise<CapabilityReport>;
}

function checkMatchArguments(task: string, limit: number, phase: string | undefined): void {
  if (!task.trim()) throw new UsageError("TASK_EMPTY", "The task is empty", { hint: "Say what you want to do." });
  if (!Number.isInteger(limit) || limit < 1) {
    throw new UsageError("LIMIT_INVALID", `${limit} is no limit`, { hint: "Give a whole number from 1." });
  }
  if (phase !== undefined && !PHASES.some((known) => known === phase)) {
    const hint = didYouMean(phase, PHASES) ?? `The phases are ${PHASES.join(", ")}.`;
    throw new UsageError("PHASE_UNKNOWN", `"${phase}" is no phase`, { hint });
  }
}

/** Never fetches, and works with a read-only home. Each method loads its code on first use, to keep start-up short. */
export async function openLibrary(options: LibraryOptions = {}): Promise<Library> {
  const workspace = openWorkspace(options);
  const library = await resolveLibrary(workspace, options.builtInOnly ? "built-in" : "everything");
  let ranker: Promise<Ranker> | undefined;

  return {
    diagnostics: library.diagnostics,
    list: async () => library.skills.map(digestOf),
    async listInFull() {
      const { detailsOf } = await import("./show.js");
      return library.skills.map((skill) => detailsOf(library, skill));
    },
    async show(id) {
      const { detailsOf } = await import("./show.js");
      const skill = findSkill(library, id);
      return { skill: detailsOf(library, skill), diagnostics: diagnosticsAbout(library, skill) };
    },
    async match(task, { limit = 5, phase } = {}) {
      checkMatchArguments(task, limit, phase);
      ranker ??= import("../match/ranker.js").then(({ createRanker }) => createRanker(library));
      const ranked = (await ranker)(task, { limit, phase });
      return ranked.map(({ skill, score, reasons }) => ({ ...digestOf(skill), score, reasons }));
    },
    async load(id, { host, surface = "library" } = {}) {
      const { loadSkill } = await import("./load.js");
      return loadSkill(library, id, { host: currentHost(host, workspace.env), surface });
    },
    async read(id, path, { offset } = {}) {
      const { readResource } = await import("./read.js");
      return readResource(library, id, path, offset);
    },
    async capabilities({ host } = {}) {
      const { reportCapabilities } = await import("./capability-report.js");
      return reportCapabilities(library, currentHost(host, workspace.env));
    },
  };
}
