import type { Diagnostic } from "../base/diagnostics.js";
import { UsageError, UserError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import type { WorkspaceOptions } from "../config/workspace.js";
import type { Host } from "../hosts/host.js";
import type { SkillDigest } from "../library/digest.js";
import type { LazyLibrary } from "../library/lazy-library.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { parseSkillReference } from "../skill/ids.js";
import { PHASES, type Phase } from "../skill/manifest.js";
import { type CurrentLibrary, openCurrent } from "./current-library.js";
import { checkLimit } from "./result-limit.js";
import type {
  CapabilityOptions,
  CapabilityReport,
  LoadedSkill,
  ResourcePage,
  ShownSkill,
  SkillDetails,
  SkillMatch,
} from "./types.js";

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
  /** The host that gates the load and whose text it gives. Default: the one whose session this runs in, if any. */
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
  /** False while a package or part of a catalog is unread, as when it is not fetched or trusted. `diagnostics` say why. */
  readonly complete: boolean;
  /** The winner of each id, sorted by id. */
  list(): Promise<SkillDigest[]>;
  /** The same, with instructions and resources. */
  listInFull(): Promise<SkillDetails[]>;
  /** The skills that the operator has disabled, sorted by id. They can be shown and read, but not loaded. */
  listDisabled(): Promise<SkillDigest[]>;
  show(id: string): Promise<ShownSkill>;
  /** Best first. Skills that are hidden from the model never match. */
  match(task: string, options?: MatchOptions): Promise<SkillMatch[]>;
  /** Checks the gates, brings the dependencies, and writes one journal event. */
  load(id: string, options?: LoadOptions): Promise<LoadedSkill>;
  /** `host` is as for `load`, and chooses among the texts of an onboarded skill. */
  read(id: string, path: string, options?: { offset?: number; host?: string }): Promise<ResourcePage>;
  capabilities(options?: CapabilityOptions): Promise<CapabilityReport>;
}

const SUGGESTING_REFUSALS = ["SKILL_NOT_FOUND", "DEPENDENCY_MISSING"];

function checkMatchArguments(task: string, limit: number, phase: string | undefined): void {
  if (!task.trim()) throw new UsageError("TASK_EMPTY", "The task is empty", { hint: "Say what you want to do." });
  checkLimit(limit);
  if (phase !== undefined && !PHASES.some((known) => known === phase)) {
    const hint = didYouMean(phase, PHASES) ?? `The phases are ${PHASES.join(", ")}.`;
    throw new UsageError("PHASE_UNKNOWN", `"${phase}" is no phase`, { hint });
  }
}

function isComplete({ projectPackages, catalogs }: ResolvedLibrary): boolean {
  return (
    projectPackages.every(({ accepted, folder }) => accepted && folder) &&
    [catalogs.project, catalogs.personal].every((catalog) => catalog?.complete !== false)
  );
}

/** A refusal may suggest any skill, so it is worded by the whole library. */
async function about<T>(
  lazy: LazyLibrary,
  reference: string,
  use: (library: ResolvedLibrary) => T,
): Promise<Awaited<T>> {
  try {
    return await use(lazy.withStack(parseSkillReference(reference).id));
  } catch (error) {
    if (!(error instanceof UserError && SUGGESTING_REFUSALS.includes(error.code))) throw error;
    return await use(lazy.whole());
  }
}

/** Never fetches, and works with a read-only home. Each method loads its code on first use, to keep start-up short. */
export async function openLibrary(options: LibraryOptions = {}): Promise<Library> {
  return libraryOf(await openCurrent(options));
}

/** Quicker to open, as it does not look into the files of skills that are not asked for. Its answers are the same. */
export async function openForLoading(options: LibraryOptions): Promise<Pick<Library, "load" | "read">> {
  return libraryOf(await openCurrent(options, "folders"));
}

/** Quicker to open the first time, as it may leave the ranker's part of the index to the first run that ranks. */
export async function openForListing(
  options: LibraryOptions,
): Promise<Pick<Library, "diagnostics" | "list" | "listInFull" | "listDisabled">> {
  const { hasView } = await import("./has-view.js");
  // Hooks that already read a view count on every command to keep it current.
  return libraryOf(await openCurrent({ ...options, mayPutOffRanking: !hasView(options) }));
}

function libraryOf(library: CurrentLibrary): Library {
  const hostOf = async (id: string | undefined): Promise<Host | undefined> =>
    (await import("../hosts/hosts.js")).currentHost(id, library.outline.workspace.env);

  /** A list with the repository missing would pass for the whole. */
  function unbroken(lazy: LazyLibrary): LazyLibrary {
    if (library.fault) throw library.fault;
    return lazy;
  }
  const whole = (lazy: LazyLibrary): ResolvedLibrary => unbroken(lazy).whole();

  return {
    get diagnostics() {
      return library.outline.diagnostics;
    },
    get complete() {
      return !library.fault && isComplete(library.outline);
    },
    async list() {
      const { winnerDigests } = await import("../library/digests.js");
      return library.use((lazy) => winnerDigests(unbroken(lazy)));
    },
    async listDisabled() {
      const { disabledDigests } = await import("../library/digests.js");
      return library.use((lazy) => disabledDigests(unbroken(lazy)));
    },
    async listInFull() {
      const { detailsOf } = await import("./show.js");
      return library.use((lazy) => whole(lazy).skills.map((skill) => detailsOf(lazy.whole(), skill)));
    },
    async show(id) {
      const { showSkill } = await import("./show.js");
      return library.use((lazy) => about(lazy, id, (resolved) => showSkill(resolved, id)));
    },
    async match(task, { limit = 5, phase } = {}) {
      checkMatchArguments(task, limit, phase);
      const { matchSkills } = await import("./match.js");
      return library.use((lazy) => matchSkills(lazy, task, { limit, phase }));
    },
    async load(id, { host, surface = "library" } = {}) {
      const { loadSkill } = await import("./load.js");
      const door = { host: await hostOf(host), surface };
      return library.use((lazy) => about(lazy, id, (resolved) => loadSkill(resolved, id, door)));
    },
    async read(id, path, { offset, host } = {}) {
      const { readResource } = await import("./read.js");
      return library.use((lazy) =>
        about(lazy, id, async (resolved) => {
          // The hosts' code is loaded only where it can matter.
          const matters = host !== undefined || resolved.all.some(({ onboarding }) => onboarding);
          return readResource(resolved, id, path, offset, matters ? (await hostOf(host))?.id : undefined);
        }),
      );
    },
    async capabilities(options = {}) {
      const { reportCapabilities } = await import("./capability-report.js");
      return library.use(async (lazy) => reportCapabilities(whole(lazy), await hostOf(options.host), options));
    },
  };
}
