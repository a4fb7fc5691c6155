import type { Workspace } from "../config/workspace.js";
import { type LazyLibrary, openLazily } from "../library/lazy-library.js";
import type { ResolvedLibrary } from "../library/resolve.js";
import { type Check, withChecks } from "../library/source-index.js";
import { type OpeningOptions, openingFor } from "./opening.js";
import { saveView } from "./save-view.js";

export interface CurrentLibrary {
  readonly outline: ResolvedLibrary;
  /** Why an untrusted repository is left out, if it is. */
  readonly fault?: Error;
  /** Runs the work again, on a library opened anew, if it meets a damaged or outdated part of the index. */
  use<T>(work: (lazy: LazyLibrary) => T | Promise<T>): Promise<T>;
}

type Options = OpeningOptions & { mayPutOffRanking?: boolean };

/** Brings the stored index up to date and, unless an option makes this run unlike others, the view that hooks read. */
async function open(options: Options, check: Check): Promise<{ lazy: LazyLibrary; fault?: Error }> {
  const { workspace, groundwork, fault, ...terms } = await openingFor(options);
  // Without the standing index, the start of a session would not make up for it.
  const ranksNothing = options.mayPutOffRanking && workspace.settings["index.enabled"];
  const lazy = await openLazily(ranksNothing ? { ...workspace, ranksNothing } : workspace, groundwork, check);
  const { trust, config, target, builtInOnly } = options;
  if (!fault && !ranksNothing && !trust && !builtInOnly && config === undefined && target === undefined)
    await saveView(lazy, terms);
  return { lazy, fault };
}

export async function openCurrent(options: Options, first: Check = "stamps"): Promise<CurrentLibrary> {
  let opened = await withChecks((check) => open(options, check), first);
  return {
    get outline() {
      return opened.lazy.outline;
    },
    get fault() {
      return opened.fault;
    },
    use: (work) =>
      withChecks(async (check) => {
        if (check !== first) opened = await open(options, check);
        return work(opened.lazy);
      }, first),
  };
}

/**
 * Makes sure that hooks find an index of the working directory as it is now. It reads the settings again, and leaves
 * out `--trust` and `--config`, which hold for one run. Throws only what `list` would.
 */
export async function refreshIndex({
  cwd,
  env,
  onProgress,
}: Pick<Workspace, "cwd" | "env" | "onProgress">): Promise<void> {
  const { fault } = await openCurrent({ cwd, env, onProgress });
  if (fault) throw fault;
}
